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
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.Player;

/** Pogamut's own navigation, steered by GOTO commands. */
final class Navigation extends UT2004Navigation {
    private static final int AXES = 3;

    Navigation(UT2004Bot<?, ?, ?> bot) {
        super(bot, new UT2004AgentInfo(bot, new Game(bot)), new AdvancedLocomotion(bot, bot.getLog()));
    }

    /** Pogamut carries on undisturbed when it is given the goal that it already has. */
    void go(String command) {
        Location place = location(field(command, "Location"));
        String focusPlace = field(command, "FocusLocation");
        ILocated focus = visiblePlayer(field(command, "FocusTarget"));
        setFocus(focus == null && focusPlace != null ? location(focusPlace) : focus);
        Player quarry = visiblePlayer(field(command, "Player"));
        navigate(quarry != null ? (ILocated) quarry : place);
    }

    /** Unlike stopNavigation this sends no STOP, which would brake the bot before its next MOVE. */
    void abandon() {
        if (isNavigating()) {
            reset(true, NavigationState.STOPPED);
        }
    }

    private static String field(String command, String key) {
        int start = command.indexOf("{" + key + " ");
        return start < 0 ? null : command.substring(command.indexOf(' ', start) + 1, command.indexOf('}', start));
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
