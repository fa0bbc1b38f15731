package smith.pogamut;

import cz.cuni.amis.pogamut.base.communication.messages.CommandMessage;
import cz.cuni.amis.pogamut.base.communication.worldview.event.IWorldEventListener;
import cz.cuni.amis.pogamut.ut2004.bot.impl.UT2004Bot;
import cz.cuni.amis.pogamut.ut2004.bot.impl.UT2004BotController;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbcommands.Initialize;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.BotKilled;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.EndMessage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A Pogamut bot that does what Python says. It has no logic thread: Python's call is its tick. */
@SuppressWarnings("rawtypes")
final class Controller extends UT2004BotController<UT2004Bot> {
    private static final List<String> ENDS_NAVIGATION = Arrays.asList("MOVE", "CMOVE", "STOP", "RESPAWN");

    final Inbox inbox = new Inbox();
    private final Initialize introduction;
    private Navigation navigation;
    /** A field, because Pogamut holds its listeners weakly. */
    private GraphFixes graphFixes;
    /** False from a death until the first batch of the next life, while Pogamut still has the old position. */
    private boolean located;
    /** A field, because Pogamut holds its listeners weakly. */
    private final IWorldEventListener<EndMessage> onBatch = end -> located = true;

    Controller(String name, int skill, int team) {
        introduction = new Initialize().setName(name).setDesiredSkill(skill).setTeam(team);
    }

    @Override
    public void prepareBot(UT2004Bot body) {
        graphFixes = new GraphFixes(body);
        navigation = new Navigation(body);
        getWorldView().addEventListener(EndMessage.class, onBatch);
    }

    @Override
    public Initialize getInitializeCommand() {
        return introduction;
    }

    @Override
    public void botKilled(BotKilled death) {
        located = false;
    }

    void obey(String[] commands) {
        List<String> lines = new ArrayList<>();
        // Pogamut holds this monitor while it takes in a message, which is also when its navigation runs.
        synchronized (getWorldView()) {
            for (String command : commands) {
                String kind = command.split(" ")[0];
                if (ENDS_NAVIGATION.contains(kind)) {
                    navigation.abandon();
                }
                if (!kind.equals("GOTO")) {
                    lines.add(command);
                } else if (located) {
                    flush(lines);
                    navigation.go(command);
                }
            }
            flush(lines);
        }
    }

    /** One write for all, so that the server reads them in one tick. */
    private void flush(List<String> lines) {
        if (lines.isEmpty()) {
            return;
        }
        String text = String.join("\r\n", lines);
        lines.clear();
        getAct().act(new CommandMessage() {
            @Override
            public String toString() {
                return text;
            }
        });
    }
}
