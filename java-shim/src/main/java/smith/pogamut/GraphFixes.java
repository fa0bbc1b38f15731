package smith.pogamut;

import cz.cuni.amis.pogamut.base.communication.worldview.event.IWorldEventListener;
import cz.cuni.amis.pogamut.ut2004.agent.module.sensor.NavigationGraphBuilder;
import cz.cuni.amis.pogamut.ut2004.bot.impl.UT2004Bot;
import cz.cuni.amis.pogamut.ut2004.communication.translator.shared.events.MapPointListObtained;

/**
 * Applies Pogamut's corrections to the graphs of some stock maps, as its own bots do. It must be made before the
 * navigation, so that it hears of the graph before the routes are computed.
 */
final class GraphFixes implements IWorldEventListener<MapPointListObtained> {
    /** Looked up by name, so that the shim also compiles against a release without it. */
    private static final String TWEAKS = "cz.cuni.amis.pogamut.ut2004.agent.navigation.UT2004MapTweaks";

    private final UT2004Bot<?, ?, ?> bot;
    private final NavigationGraphBuilder builder;

    GraphFixes(UT2004Bot<?, ?, ?> bot) {
        this.bot = bot;
        builder = new NavigationGraphBuilder(bot);
        bot.getWorldView().addEventListener(MapPointListObtained.class, this);
    }

    @Override
    public void notify(MapPointListObtained graph) {
        try {
            Class<?> type = Class.forName(TWEAKS);
            Object tweaks = type.getConstructor(UT2004Bot.class).newInstance(bot);
            type.getMethod("tweak", NavigationGraphBuilder.class).invoke(tweaks, builder);
        } catch (ReflectiveOperationException failure) {
            bot.getLog().warning("The navigation graph stays as the server sent it: " + failure);
        }
    }
}
