# The tools of the official suite's test server. They may be called only on a server that carries that set.

# Called like any other safe tool.
ordinary:
  - test_simple_text
  - test_image_content
  - test_audio_content
  - test_embedded_resource
  - test_multiple_content_types
  - test_error_handling
  - test_tool_with_progress
  - test_tool_with_logging
  - test_sampling
  - test_elicitation
  - test_elicitation_sep1034_defaults
  - test_elicitation_sep1330_enums
  - test_input_required_result_elicitation
  - test_input_required_result_sampling
  - test_input_required_result_list_roots
  - test_input_required_result_request_state
  - test_input_required_result_multiple_inputs
  - test_input_required_result_multi_round
  - test_input_required_result_tampered_state
  - test_input_required_result_capabilities
  - test_missing_capability
  - test_streaming_elicitation
  - test_logging_tool
  - test_x_mcp_header

# Called only by scenarios that name them, because they change the server, take long or hang up.
special:
  - test_reconnection
  - test_trigger_tool_change
  - test_trigger_prompt_change
  - test_trigger_resource_change # the reference server's own
  - test_slow # the reference server's own
  - test_tool_with_task
  - greet
  - slow_compute
  - failing_job
  - protocol_error_job
  - confirm_delete
  - multi_input

# Tools and prompts that fail on purpose, or that are defined for only one era.
may-fail:
  - test_error_handling
  - failing_job
  - protocol_error_job
  - test_sampling
  - test_elicitation
  - test_elicitation_sep1034_defaults
  - test_elicitation_sep1330_enums
  - test_input_required_result_elicitation
  - test_input_required_result_sampling
  - test_input_required_result_list_roots
  - test_input_required_result_request_state
  - test_input_required_result_multiple_inputs
  - test_input_required_result_multi_round
  - test_input_required_result_tampered_state
  - test_input_required_result_capabilities
  - test_input_required_result_prompt
  - test_missing_capability
  - test_streaming_elicitation
