package smith.pogamut;

import cz.cuni.amis.pogamut.base.agent.IAgent;
import cz.cuni.amis.pogamut.base.agent.impl.AgentId;
import cz.cuni.amis.pogamut.base.communication.connection.impl.socket.SocketConnectionAddress;
import cz.cuni.amis.pogamut.base.utils.Pogamut;
import cz.cuni.amis.pogamut.ut2004.bot.IUT2004BotController;
import cz.cuni.amis.pogamut.ut2004.bot.params.UT2004BotParameters;
import cz.cuni.amis.pogamut.ut2004.factory.guice.remoteagent.UT2004BotFactory;
import cz.cuni.amis.pogamut.ut2004.factory.guice.remoteagent.UT2004ServerFactory;
import cz.cuni.amis.pogamut.ut2004.factory.guice.remoteagent.UT2004ServerModule;

/** Makes agents, not yet started. One at a time: Pogamut's first use is not safe from several threads. */
@SuppressWarnings({"rawtypes", "unchecked"})
public final class Host {
    private Host() {}

    public static synchronized DrivenBot drivenBot(String host, int port, String name, int skill) {
        Controller controller = new Controller(name, skill);
        return new DrivenBot(bot(new Wiring(controller), host, port), name, controller);
    }

    public static synchronized Client hostedBot(String host, int port, String className)
            throws ClassNotFoundException {
        Class<? extends IUT2004BotController> type = Class.forName(className).asSubclass(IUT2004BotController.class);
        return new Client(bot(new Wiring(type), host, port), type.getSimpleName());
    }

    public static synchronized Client controlClient(String host, int port) {
        UT2004ServerFactory factory = new UT2004ServerFactory(new UT2004ServerModule());
        return new Client(factory.newAgent(parameters(host, port)), "UT2004Server");
    }

    private static IAgent bot(Wiring wiring, String host, int port) {
        return new UT2004BotFactory(wiring).newAgent(parameters(host, port));
    }

    private static UT2004BotParameters parameters(String host, int port) {
        Pogamut.getPlatform().getProperty("pogamut.socketconnection.encoding"); // Loads the properties.
        return new UT2004BotParameters()
                .setAgentId(new AgentId("Bot"))
                .setWorldAddress(new SocketConnectionAddress(host, port));
    }
}
