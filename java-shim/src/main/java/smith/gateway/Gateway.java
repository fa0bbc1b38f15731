package smith.gateway;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import py4j.GatewayServer;

/**
 * The JVM's entry point: a py4j gateway that lasts no longer than the Python process that started it.
 *
 * <p>Its one argument is Python's process id. The auth token is the first line of standard input, where
 * other users cannot read it. A second line, or the end of the input, stops the JVM.
 */
public final class Gateway {
    private static final String PORT_ANNOUNCEMENT = "smith-gateway-port ";
    private static final long SHUTDOWN_HOOK_MILLIS = 2000;
    private static final long OWNER_POLL_MILLIS = 500;

    private Gateway() {}

    public static void main(String[] arguments) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        String token = input.readLine();
        if (token == null || token.isEmpty()) {
            return;
        }
        GatewayServer server = new GatewayServer.GatewayServerBuilder()
                .javaAddress(InetAddress.getByName("127.0.0.1"))
                .javaPort(0)
                .authToken(token)
                .build();
        try {
            server.start();
            long owner = Long.parseLong(arguments[0]);
            startDaemon("owner-watch", () -> exitAfter(owner, server));
            System.out.println(PORT_ANNOUNCEMENT + server.getListeningPort());
            input.readLine();
        } catch (RuntimeException failure) {
            failure.printStackTrace();
        } finally {
            exit(server);
        }
    }

    public static Thread startDaemon(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    /** A forked child of Python keeps our input open after Python has died, so watch the process too. */
    private static void exitAfter(long owner, GatewayServer server) {
        try {
            Class<?> handles = Class.forName("java.lang.ProcessHandle");
            Object handle = ((Optional<?>) handles.getMethod("of", long.class).invoke(null, owner)).orElse(null);
            while (handle != null && (Boolean) handles.getMethod("isAlive").invoke(handle)) {
                pause(OWNER_POLL_MILLIS);
            }
            exit(server);
        } catch (ReflectiveOperationException java8) {
            // Java 8 cannot watch a process and has only the end of the input to go by.
        }
    }

    private static void exit(GatewayServer server) {
        startDaemon("last-resort", () -> {
            pause(SHUTDOWN_HOOK_MILLIS);
            Runtime.getRuntime().halt(1);
        });
        server.shutdown();
        System.exit(0);
    }

    private static void pause(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
