package smith.pogamut;

import cz.cuni.amis.pogamut.base.agent.IAgent;
import java.util.List;

/** A bot that Python drives. Everything goes as JSON, because a py4j call per field would take a whole tick. */
public final class DrivenBot extends Client {
    private final Controller controller;

    DrivenBot(IAgent agent, String name, Controller controller) {
        super(agent, name);
        this.controller = controller;
    }

    public String handshake() {
        return Message.toJson(controller.inbox.handshake());
    }

    /** Carries out the orders, then waits for a batch. Null once the connection has ended and all has been read. */
    public String exchange(String orders, long millis) throws InterruptedException {
        List<Message> commands = Message.fromJson(orders);
        if (ending() == null) {
            controller.obey(commands);
        }
        List<Message> snapshot = controller.inbox.take(millis);
        return snapshot == null ? null : Message.toJson(snapshot);
    }

    public int skippedBatches() {
        return controller.inbox.skippedBatches();
    }

    @Override
    void end(String reason) {
        super.end(reason);
        controller.inbox.close();
    }
}
