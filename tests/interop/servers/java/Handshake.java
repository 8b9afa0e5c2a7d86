import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.transport.*;
import io.modelcontextprotocol.spec.McpSchema.*;
import java.util.Map;

/** One tool on the Java SDK's handshake-era API. Takes `stdio`, `http PORT` or `sse PORT`. */
public class Handshake {
    static void build(McpServer.SyncSpecification<?> server) {
        var hints = ToolAnnotations.builder().readOnlyHint(true).openWorldHint(false).build();
        var tool = Tool.builder("hello", Map.of("type", "object")).description("Say hello.").annotations(hints).build();
        var hello = CallToolResult.builder().addTextContent("Hello").build();
        server.serverInfo("small", "1.0.0").toolCall(tool, (exchange, request) -> hello).build();
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "stdio" -> build(McpServer.sync(new StdioServerTransportProvider(McpJsonDefaults.getMapper())));
            case "http" -> {
                var servlet = HttpServletStreamableServerTransportProvider.builder().build();
                build(McpServer.sync(servlet));
                Serving.serve(servlet, args[1]);
            }
            case "sse" -> {
                var servlet = HttpServletSseServerTransportProvider.builder().messageEndpoint("/message").build();
                build(McpServer.sync(servlet));
                Serving.serve(servlet, args[1]);
            }
        }
    }
}
