package smith.pogamut;

import cz.cuni.amis.pogamut.base.agent.IAgent;
import cz.cuni.amis.pogamut.base.agent.state.level1.IAgentStateUp;
import cz.cuni.amis.pogamut.base.component.bus.IComponentEventListener;
import cz.cuni.amis.pogamut.base.component.bus.event.IFatalErrorEvent;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbcommands.DisconnectBot;
import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.logging.Level;
import smith.gateway.Gateway;

/** One Pogamut agent on a server, as Python sees it. */
public class Client {
    private final IAgent agent;
    private final Warnings warnings;
    /** A field, because Pogamut holds its listeners weakly. */
    private final IComponentEventListener<IFatalErrorEvent<?>> onFailure =
            error -> end(error.getCause() == null ? error.getMessage() : rootMessage(error.getCause()));
    private volatile String ending;

    Client(IAgent agent, String name) {
        this.agent = agent;
        warnings = new Warnings(name);
        agent.getLogger().setLevel(Level.WARNING);
        agent.getLogger().addDefaultHandler(warnings);
        agent.getEventBus().addEventListener(IFatalErrorEvent.class, onFailure);
    }

    /** Pogamut would wait ten minutes for a server that does not finish its handshake. */
    public void start(long millis) throws IOException, InterruptedException {
        FutureTask<Void> starting = new FutureTask<>(agent::start, null);
        Gateway.startDaemon("start", starting);
        try {
            starting.get(millis, TimeUnit.MILLISECONDS);
        } catch (TimeoutException late) {
            leave();
            throw new IOException("it did not finish the GameBots handshake in time");
        } catch (ExecutionException failure) {
            String reason = ending != null ? ending : rootMessage(failure);
            leave();
            throw new IOException(reason);
        }
    }

    public IAgent agent() {
        return agent;
    }

    /** Why the agent is no longer on the server, or null while it is. */
    public String ending() {
        return ending != null || agent.getState().getFlag() instanceof IAgentStateUp ? ending : "it has stopped";
    }

    public String warnings() {
        return warnings.latest();
    }

    /** Leaves the server at once. Pogamut's own stopping sleeps for a second, so that is not waited for. */
    public void leave() {
        boolean playing = ending() == null;
        end("it has left");
        agent.getLogger().setLevel(Level.OFF);
        if (agent instanceof Wiring.Body) {
            Wiring.Body body = (Wiring.Body) agent;
            if (playing) {
                body.getAct().act(new DisconnectBot());
            }
            body.connection.hangUp();
        }
        Gateway.startDaemon("leave", agent::kill);
    }

    synchronized void end(String reason) {
        if (ending == null) {
            ending = reason;
        }
    }

    private static String rootMessage(Throwable failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        return root.getMessage() == null ? root.toString() : root.getMessage();
    }
}
