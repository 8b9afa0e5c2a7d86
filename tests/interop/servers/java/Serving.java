import jakarta.servlet.Servlet;
import org.apache.catalina.startup.Tomcat;

/** Serves one servlet on loopback, until the process is ended. */
class Serving {
    static void serve(Servlet servlet, String port) throws Exception {
        var tomcat = new Tomcat();
        tomcat.setBaseDir(System.getenv("HOME"));
        tomcat.setPort(Integer.parseInt(port));
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        tomcat.getConnector().setProperty("bindOnInit", "false"); // an open port then means ready
        var wrapper = Tomcat.addServlet(tomcat.addContext("", null), "mcp", servlet);
        wrapper.setAsyncSupported(true);
        wrapper.addMapping("/*");
        tomcat.start();
        tomcat.getServer().await();
    }
}
