import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.modern.McpSchema.*;
import io.modelcontextprotocol.modern.server.*;
import io.modelcontextprotocol.modern.server.feature.*;
import io.modelcontextprotocol.modern.server.transport.*;
import java.util.List;
import java.util.Map;

/** One tool on the Java SDK's 2026-07-28 API. Takes `stdio` or `http PORT`. */
public class Stateless {
    public static void main(String[] args) throws Exception {
        var hints = ToolAnnotations.builder().readOnlyHint(true).openWorldHint(false).build();
        var tool = Tool.builder("hello", Map.of("type", "object")).description("Say hello.").annotations(hints).build();
        var result = CallToolResult.builder().addContent(TextContent.builder("Hello").build()).build();
        var hello = McpSyncTool.of(tool, (context, request) -> McpSyncResponse.result(result));
        var tools = ToolsFeature.ofSync(new McpSyncToolRepository() {
            public ToolsPage list(McpRequestContext context, String cursor) {
                return ToolsPage.of(List.of(tool));
            }

            public McpSyncTool find(McpRequestContext context, String name) {
                return name.equals(tool.name()) ? hello : null;
            }
        });
        var identity = Implementation.builder("small", "1.0.0").build();
        var server = McpServer.builder().serverInfo(identity).feature(tools).build();
        if (args[0].equals("stdio")) {
            new StdioMcpTransport(server, McpJsonDefaults.getMapper()).start().block();
        } else {
            Serving.serve(HttpServletMcpTransport.builder(server).build(), args[1]);
        }
    }
}
