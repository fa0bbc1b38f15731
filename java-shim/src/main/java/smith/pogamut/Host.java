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

    public static synchronized DrivenBot drivenBot(String host, int port, String name, int skill, int team) {
        Controller controller = new Controller(name, skill, team);
        return new DrivenBot(bot(new Wiring(controller), parameters(null, host, port)), name, controller);
    }

    /** {@code own} is null, or the bot's own kind of parameters. */
    public static synchronized Client hostedBot(String host, int port, String className, Object own)
            throws ClassNotFoundException {
        Class<? extends IUT2004BotController> type = Class.forName(className).asSubclass(IUT2004BotController.class);
        if (own != null && !(own instanceof UT2004BotParameters)) {
            throw new IllegalArgumentException(own.getClass().getName() + " does not extend UT2004BotParameters");
        }
        return new Client(bot(new Wiring(type), parameters((UT2004BotParameters) own, host, port)), type.getSimpleName());
    }

    public static synchronized Client controlClient(String host, int port) {
        UT2004ServerFactory factory = new UT2004ServerFactory(new UT2004ServerModule());
        return new Client(factory.newAgent(parameters(null, host, port)), "UT2004Server");
    }

    private static IAgent bot(Wiring wiring, UT2004BotParameters parameters) {
        return new UT2004BotFactory(wiring).newAgent(parameters);
    }

    private static UT2004BotParameters parameters(UT2004BotParameters own, String host, int port) {
        Pogamut.getPlatform().getProperty("pogamut.socketconnection.encoding"); // Loads the properties.
        UT2004BotParameters parameters = own == null ? new UT2004BotParameters() : own;
        if (parameters.getAgentId() == null) {
            parameters.setAgentId(new AgentId("Bot"));
        }
        parameters.setWorldAddress(new SocketConnectionAddress(host, port));
        return parameters;
    }
}
