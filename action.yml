name: MCP conformance
description: Judge a Model Context Protocol server or client, and write the report to the job summary
branding:
  icon: check-circle
  color: blue

inputs:
  server:
    description: A URL or a command line. One a line for several servers
    default: ""
  client:
    description: The command line of a client. One a line for several clients
    default: ""
  launch:
    description: A command that starts the HTTP server. For several, give each as --mcp-launch=COMMAND in 'args'
    default: ""
  tier:
    description: 1 or 2, to run only the official required sets
    default: ""
  baseline:
    description: A file of known failures
    default: ""
  report:
    description: The folder for the reports
    default: mcp-report
  args:
    description: More pytest arguments, one a line, with no shell quoting
    default: ""

outputs:
  report:
    description: The folder that holds the reports
    value: ${{ inputs.report || 'mcp-report' }}

runs:
  using: composite
  steps:
    # The job's own Python stays on PATH, since the server may need it.
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false

    # Inputs reach the script only as variables, so none can become shell code.
    - shell: bash
      env:
        ACTION_PYTHON: ${{ steps.python.outputs.python-path }}
        INPUT_SERVER: ${{ inputs.server }}
        INPUT_CLIENT: ${{ inputs.client }}
        INPUT_LAUNCH: ${{ inputs.launch }}
        INPUT_TIER: ${{ inputs.tier }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_REPORT: ${{ inputs.report }}
        INPUT_ARGS: ${{ inputs.args }}
      run: |
        report="${INPUT_REPORT:-mcp-report}"
        # The project's own pytest set-up may need packages that are not installed here.
        arguments=(--noconftest --override-ini=addopts= -o required_plugins= -o strict_config=false)
        arguments+=(-W ignore::pytest.PytestConfigWarning -p no:cacheprovider "--mcp-report=$report")
        add_lines() {
          while read -r line; do
            if [ -n "$line" ]; then arguments+=("$1$line"); fi
          done <<< "${2//$'\r'/}"
        }
        add_lines --mcp-server= "$INPUT_SERVER"
        add_lines --mcp-client= "$INPUT_CLIENT"
        add_lines --mcp-tier= "$INPUT_TIER"
        add_lines --mcp-baseline= "$INPUT_BASELINE"
        add_lines "" "$INPUT_ARGS"
        if [ -n "$INPUT_LAUNCH" ]; then arguments+=("--mcp-launch=$INPUT_LAUNCH"); fi
        case " ${arguments[*]}" in
          *" --mcp-server"* | *" --mcp-client"* | *" --mcp-config"*) ;;
          *) echo "::error::Give the input 'server' or 'client', or --mcp-config=FILE in 'args'"; exit 4 ;;
        esac

        scratch="$(mktemp -d "$RUNNER_TEMP/mcp-conformance.XXXXXX")"
        touch "$scratch/started"
        "$ACTION_PYTHON" -m venv "$scratch/venv"
        python="$scratch/venv/bin/python"
        if [ "$RUNNER_OS" = Windows ]; then python="$scratch/venv/Scripts/python.exe"; fi
        "$python" -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"

        status=0
        # A line of the server's that starts with :: must not become a workflow command.
        token="$RANDOM$RANDOM$RANDOM$RANDOM"
        echo "::stop-commands::$token"
        "$python" -P -m pytest "${arguments[@]}" || status=$?
        echo "::$token::"
        if [ "$report/report.md" -nt "$scratch/started" ]; then
          cat -- "$report/report.md"
        else
          echo "MCP conformance: pytest exited with $status and wrote no report. See the log."
        fi >> "$GITHUB_STEP_SUMMARY"
        exit "$status"
