package smith.pogamut;

import com.google.inject.AbstractModule;
import com.google.inject.Inject;
import com.google.inject.name.Named;
import cz.cuni.amis.pogamut.base.agent.jmx.AgentJMXComponents;
import cz.cuni.amis.pogamut.base.communication.command.IAct;
import cz.cuni.amis.pogamut.base.communication.connection.IWorldConnection;
import cz.cuni.amis.pogamut.base.communication.connection.impl.socket.ISocketConnectionAddress;
import cz.cuni.amis.pogamut.base.communication.connection.impl.socket.SocketConnection;
import cz.cuni.amis.pogamut.base.communication.mediator.IMediator;
import cz.cuni.amis.pogamut.base.communication.messages.InfoMessage;
import cz.cuni.amis.pogamut.base.communication.translator.IWorldMessageTranslator;
import cz.cuni.amis.pogamut.base.communication.translator.event.IWorldChangeEvent;
import cz.cuni.amis.pogamut.base.communication.worldview.IWorldView;
import cz.cuni.amis.pogamut.base.component.bus.IComponentBus;
import cz.cuni.amis.pogamut.base.component.controller.ComponentDependencies;
import cz.cuni.amis.pogamut.base.utils.guice.AgentScoped;
import cz.cuni.amis.pogamut.base.utils.logging.IAgentLogger;
import cz.cuni.amis.pogamut.base3d.ILockableVisionWorldView;
import cz.cuni.amis.pogamut.ut2004.bot.IUT2004Bot;
import cz.cuni.amis.pogamut.ut2004.bot.IUT2004BotController;
import cz.cuni.amis.pogamut.ut2004.bot.impl.UT2004Bot;
import cz.cuni.amis.pogamut.ut2004.bot.params.UT2004BotParameters;
import cz.cuni.amis.pogamut.ut2004.communication.translator.bot.BotFSM;
import cz.cuni.amis.pogamut.ut2004.communication.translator.itemdescriptor.ItemTranslator;
import cz.cuni.amis.pogamut.ut2004.communication.worldview.UT2004SyncLockableWorldView;
import cz.cuni.amis.pogamut.ut2004.factory.guice.remoteagent.UT2004BotModule;
import java.lang.reflect.Field;
import java.net.Socket;
import java.net.SocketException;

/** Where the shim's bots differ from Pogamut's stock assembly. */
@SuppressWarnings({"rawtypes", "unchecked"})
final class Wiring extends UT2004BotModule<UT2004BotParameters> {
    private final Controller controller;

    /** For somebody else's bot. */
    Wiring(Class<? extends IUT2004BotController> controllerClass) {
        super(controllerClass);
        this.controller = null;
    }

    /** For a bot that Python drives. */
    Wiring(Controller controller) {
        this.controller = controller;
    }

    @Override
    protected void configureModules() {
        super.configureModules();
        addModule(new AbstractModule() {
            @Override
            protected void configure() {
                bind(IUT2004Bot.class).to(Body.class);
                bind(UT2004Bot.class).to(Body.class);
                bind(IWorldConnection.class).to(Connection.class);
                if (controller != null) {
                    bind(IUT2004BotController.class).toInstance(controller);
                    bind(Inbox.class).toInstance(controller.inbox);
                    bind(IWorldMessageTranslator.class).to(ReportingTranslator.class);
                    bind(ILockableVisionWorldView.class).to(ReportingWorldView.class);
                }
            }
        });
    }

    /** A bot without JMX, which listens on every interface and which release 3.8.0 has no switch for. */
    @AgentScoped
    public static class Body extends UT2004Bot {
        final Connection connection;

        @Inject
        public Body(UT2004BotParameters parameters, IComponentBus bus, IAgentLogger logger, IWorldView worldView,
                IAct act, IUT2004BotController controller, Connection connection) {
            super(parameters, bus, logger, worldView, act, controller);
            this.connection = connection;
        }

        @Override
        protected AgentJMXComponents createAgentJMX() {
            return new AgentJMXComponents<IUT2004Bot>(this) {
                @Override
                public String enableJMX() {
                    return null;
                }
            };
        }
    }

    /** A bot that waits for a handshake cannot be killed until its socket is closed. */
    @AgentScoped
    public static class Connection extends SocketConnection {
        @Inject
        public Connection(@Named(CONNECTION_ADDRESS_DEPENDENCY) ISocketConnectionAddress address,
                @Named(CONNECTION_DEPENDENCY) ComponentDependencies dependencies, IComponentBus bus,
                IAgentLogger logger) {
            super(address, dependencies, bus, logger);
        }

        /** Otherwise orders that follow a MOVE of the navigation's wait for that to be acknowledged. */
        void sendAtOnce() {
            try {
                Field socket = SocketConnection.class.getDeclaredField("socket");
                socket.setAccessible(true);
                ((Socket) socket.get(this)).setTcpNoDelay(true);
            } catch (ReflectiveOperationException | NullPointerException | SocketException closedOrRenamed) {
                // It still works, if a tick later at times.
            }
        }

        void hangUp() {
            unsyncClose();
        }
    }

    /** Keeps the server's order of points and items, which Python numbers them by. */
    @AgentScoped
    public static class ReportingTranslator extends BotFSM {
        private final Inbox inbox;

        @Inject
        public ReportingTranslator(ItemTranslator items, IAgentLogger logger, Inbox inbox) {
            super(items, logger);
            this.inbox = inbox;
        }

        @Override
        public IWorldChangeEvent[] processMessage(InfoMessage message) {
            inbox.acceptParsed(message);
            return super.processMessage(message);
        }
    }

    /** Listeners would miss whatever changes nothing, such as the answer to a CONF that was refused. */
    @AgentScoped
    public static class ReportingWorldView extends UT2004SyncLockableWorldView {
        private final Inbox inbox;

        @Inject
        public ReportingWorldView(@Named(WORLDVIEW_DEPENDENCY) ComponentDependencies dependencies,
                IMediator mediator, IComponentBus bus, IAgentLogger logger, Inbox inbox) {
            super(dependencies, mediator, bus, logger);
            this.inbox = inbox;
        }

        @Override
        public void notify(IWorldChangeEvent event) {
            super.notify(event);
            inbox.accept(event);
        }
    }
}
