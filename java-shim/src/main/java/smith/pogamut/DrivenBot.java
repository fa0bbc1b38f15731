package smith.pogamut;

import cz.cuni.amis.pogamut.base.agent.IAgent;
import java.io.IOException;

/** A bot that Python drives. All goes as GameBots lines, because a py4j call per field would take a tick. */
public final class DrivenBot extends Client {
    private final Controller controller;

    DrivenBot(IAgent agent, String name, Controller controller) {
        super(agent, name);
        this.controller = controller;
        agent.getLogger().addDefaultHandler(new Garbling(controller.inbox));
    }

    @Override
    public void start(long millis) throws IOException, InterruptedException {
        super.start(millis);
        ((Wiring.Body) agent()).connection.sendAtOnce();
    }

    public String handshake() {
        return controller.inbox.handshake();
    }

    /** Carries out the orders, then waits for a batch. Null once the connection has ended and all has been read. */
    public String exchange(String orders, long millis) throws InterruptedException {
        if (ending() == null && !orders.isEmpty()) {
            controller.obey(orders.split("\r\n"));
        }
        return controller.inbox.take(millis);
    }

    @Override
    void end(String reason) {
        super.end(reason);
        controller.inbox.close();
    }
}
