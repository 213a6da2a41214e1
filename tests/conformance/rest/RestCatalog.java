import java.net.InetSocketAddress;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;

/** Iceberg's own REST server, on loopback only. It prints its port, and ends with its standard input. */
public class RestCatalog {
  public static void main(String[] args) throws Exception {
    JdbcCatalog tables = new JdbcCatalog();
    tables.setConf(new Configuration());
    tables.initialize("test", Map.of("uri", "jdbc:sqlite:" + args[0] + "/rest.db", "warehouse", args[0] + "/rest", "jdbc.schema-version", "V1"));
    ServletContextHandler handler = new ServletContextHandler();
    handler.addServlet(new RESTCatalogServlet(new RESTCatalogAdapter(tables)), "/*");
    Server server = new Server(new InetSocketAddress("127.0.0.1", 0));
    server.setHandler(handler);
    server.start();
    System.out.println(server.getURI().getPort());
    System.in.readAllBytes();
    System.exit(0);
  }
}
