package smith.pogamut;

import cz.cuni.amis.pogamut.base3d.worldview.object.ILocated;
import cz.cuni.amis.pogamut.base3d.worldview.object.Location;
import cz.cuni.amis.pogamut.unreal.communication.messages.UnrealId;
import cz.cuni.amis.pogamut.ut2004.agent.module.sensor.Game;
import cz.cuni.amis.pogamut.ut2004.agent.module.sensor.UT2004AgentInfo;
import cz.cuni.amis.pogamut.ut2004.agent.navigation.NavigationState;
import cz.cuni.amis.pogamut.ut2004.agent.navigation.UT2004Navigation;
import cz.cuni.amis.pogamut.ut2004.bot.command.AdvancedLocomotion;
import cz.cuni.amis.pogamut.ut2004.bot.impl.UT2004Bot;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.NavPoint;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.Player;

/** Pogamut's own navigation, steered by GOTO commands and reporting in NAVIGATION messages. */
final class Navigation extends UT2004Navigation {
    private static final int AXES = 3;

    private final Inbox inbox;

    Navigation(UT2004Bot<?, ?, ?> bot, Inbox inbox) {
        super(bot, new UT2004AgentInfo(bot, new Game(bot)), new AdvancedLocomotion(bot, bot.getLog()));
        this.inbox = inbox;
        addStrongNavigationListener(this::report);
    }

    /** Pogamut carries on undisturbed when it is given the goal that it already has. */
    void go(Message command) {
        Location place = location(command.fields.get("Location"));
        String focusPlace = command.fields.get("FocusLocation");
        ILocated focus = visiblePlayer(command.fields.get("FocusTarget"));
        setFocus(focus == null && focusPlace != null ? location(focusPlace) : focus);
        Player quarry = visiblePlayer(command.fields.get("Player"));
        if (bot.getWorldView().getAll(NavPoint.class).isEmpty()) {
            report(NavigationState.PATH_COMPUTATION_FAILED);
        } else {
            navigate(quarry != null ? (ILocated) quarry : place);
        }
    }

    /** Unlike stopNavigation this sends no STOP, which would brake the bot before its next MOVE. */
    void abandon() {
        if (isNavigating()) {
            reset(true, NavigationState.STOPPED);
        }
    }

    private void report(NavigationState reached) {
        if (reached == NavigationState.TARGET_REACHED) {
            inbox.add(new Message("NAVIGATION").with("State", "Arrived"));
        } else if (reached == NavigationState.STUCK) {
            inbox.add(new Message("NAVIGATION").with("State", "Stuck"));
        } else if (reached == NavigationState.PATH_COMPUTATION_FAILED) {
            inbox.add(new Message("NAVIGATION").with("State", "NoPath"));
        }
    }

    private Player visiblePlayer(String id) {
        Object seen = id == null ? null : bot.getWorldView().get(UnrealId.get(id));
        Player player = seen instanceof Player ? (Player) seen : null;
        // A player known from the handshake alone counts as visible to Pogamut, but is nowhere.
        return player != null && player.isVisible() && player.getLocation() != null ? player : null;
    }

    private static Location location(String text) {
        String[] axes = String.valueOf(text).split(",");
        if (axes.length != AXES) {
            throw new IllegalArgumentException("GOTO needs a location as x,y,z, not " + text);
        }
        return new Location(Double.parseDouble(axes[0]), Double.parseDouble(axes[1]), Double.parseDouble(axes[2]));
    }
}
