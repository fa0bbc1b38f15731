package smith.pogamut;

import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.BeginMessage;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.EndMessage;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.InitedMessage;
import cz.cuni.amis.pogamut.ut2004.communication.messages.gbinfomessages.NavPoint;
import cz.cuni.amis.pogamut.ut2004.communication.translator.shared.events.BotFirstSpawned;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** What a bot's world view has been told and Python has not: every event, and the newest batch. */
final class Inbox {
    private final List<String> handshake = new ArrayList<>();
    private final List<String> events = new ArrayList<>();
    private List<String> arrivingBatch = new ArrayList<>();
    private List<String> newestBatch;
    private int eventsBeforeBatch;
    private boolean inited;
    private boolean closed;

    /** Takes a message as it was parsed. The world view gets the map later, and in another order. */
    synchronized void acceptParsed(Object source) {
        String message = inited ? null : Layouts.write(Layouts.HANDSHAKE, source);
        if (message != null) {
            handshake.add(message);
        }
    }

    /** Takes what the world view has just taken in. */
    synchronized void accept(Object source) {
        if (source instanceof BotFirstSpawned) {
            return; // Pogamut's own double of the first SPW.
        }
        if (!inited) {
            inited = source instanceof InitedMessage;
            return;
        }
        String event = Layouts.write(Layouts.EVENTS, source);
        if (event != null) {
            events.add(event);
        } else {
            acceptBatch(source);
        }
    }

    /** The lexer complains of each character, and once is enough. */
    synchronized void acceptGarbled(String kind) {
        String event = "GARBLED {Kind " + kind + "}\r\n";
        if (inited && (events.isEmpty() || !events.get(events.size() - 1).equals(event))) {
            events.add(event);
        }
    }

    synchronized void close() {
        closed = true;
        notifyAll();
    }

    synchronized String handshake() {
        return String.join("", handshake);
    }

    /**
     * Waits for a batch and returns it after the events that preceded it; without one, the events alone.
     * Later events stay queued, so that a batch never seems newer than the death that followed it.
     * Returns null once the connection has ended and everything has been taken.
     */
    synchronized String take(long millis) throws InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
        while (newestBatch == null && !closed && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        List<String> due = newestBatch == null ? events : events.subList(0, eventsBeforeBatch);
        List<String> snapshot = new ArrayList<>(due);
        due.clear();
        if (newestBatch != null) {
            snapshot.addAll(newestBatch);
            newestBatch = null;
        }
        return closed && snapshot.isEmpty() ? null : String.join("", snapshot);
    }

    private void acceptBatch(Object source) {
        if (source instanceof BeginMessage) {
            arrivingBatch.clear();
        }
        // A batch locates lifts, and no item spots.
        boolean lift = source instanceof NavPoint && ((NavPoint) source).getLocation() != null;
        String message = lift ? Layouts.LIFT.write(source) : Layouts.write(Layouts.BATCH, source);
        if (message != null) {
            arrivingBatch.add(message);
        }
        if (source instanceof EndMessage) {
            if (newestBatch != null) { // Its BEG and END stay, so that Python can count what it missed.
                events.add(eventsBeforeBatch, newestBatch.get(0) + newestBatch.get(newestBatch.size() - 1));
            }
            newestBatch = arrivingBatch;
            arrivingBatch = new ArrayList<>();
            eventsBeforeBatch = events.size();
            notifyAll();
        }
    }
}
