//! One tool on the Rust SDK. Serves HTTP when given a port, and stdio otherwise.

use rmcp::handler::server::wrapper::Parameters;
use rmcp::transport::streamable_http_server::{StreamableHttpService, session::local::LocalSessionManager};
use rmcp::{ServiceExt, schemars, tool, tool_router, transport::stdio};

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Echo {
    text: String,
}

#[derive(Clone)]
struct Small;

#[tool_router(server_handler)]
impl Small {
    #[tool(description = "Return the text.", annotations(read_only_hint = true, open_world_hint = false))]
    fn echo(&self, Parameters(Echo { text }): Parameters<Echo>) -> String {
        text
    }
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    if let Some(port) = std::env::args().nth(1) {
        let sessions = LocalSessionManager::default().into();
        let service = StreamableHttpService::new(|| Ok(Small), sessions, Default::default());
        let listener = tokio::net::TcpListener::bind(format!("127.0.0.1:{port}")).await?;
        axum::serve(listener, axum::Router::new().nest_service("/mcp", service)).await?;
    } else {
        Small.serve(stdio()).await?.waiting().await?;
    }
    Ok(())
}
