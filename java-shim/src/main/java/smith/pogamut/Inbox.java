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
    private final List<Message> handshake = new ArrayList<>();
    private final List<Message> events = new ArrayList<>();
    private List<Message> arrivingBatch = new ArrayList<>();
    private List<Message> newestBatch;
    private int eventsBeforeBatch;
    private int skippedBatches;
    private boolean inited;
    private boolean closed;

    /** Takes a message as it was parsed. The world view gets the map later, and in another order. */
    synchronized void acceptParsed(Object source) {
        Message message = inited ? null : Layouts.write(Layouts.HANDSHAKE, source);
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
        Message event = Layouts.write(Layouts.EVENTS, source);
        if (event != null) {
            add(event);
        } else {
            acceptBatch(source);
        }
    }

    synchronized void add(Message event) {
        events.add(event);
    }

    synchronized void close() {
        closed = true;
        notifyAll();
    }

    synchronized List<Message> handshake() {
        return new ArrayList<>(handshake);
    }

    synchronized int skippedBatches() {
        return skippedBatches;
    }

    /**
     * Waits for a batch and returns it after the events that preceded it; without one, the events alone.
     * Later events stay queued, so that a batch never seems newer than the death that followed it.
     * Returns null once the connection has ended and everything has been taken.
     */
    synchronized List<Message> take(long millis) throws InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
        while (newestBatch == null && !closed && deadline - System.nanoTime() > 0) {
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
        List<Message> due = newestBatch == null ? events : events.subList(0, eventsBeforeBatch);
        List<Message> snapshot = new ArrayList<>(due);
        due.clear();
        if (newestBatch != null) {
            snapshot.addAll(newestBatch);
            newestBatch = null;
        }
        return closed && snapshot.isEmpty() ? null : snapshot;
    }

    private void acceptBatch(Object source) {
        if (source instanceof BeginMessage) {
            arrivingBatch.clear();
        }
        // A batch locates lifts, and no item spots.
        boolean lift = source instanceof NavPoint && ((NavPoint) source).getLocation() != null;
        Message message = lift ? null : Layouts.write(Layouts.BATCH, source);
        if (message != null) {
            arrivingBatch.add(message);
        }
        if (source instanceof EndMessage) {
            skippedBatches += newestBatch == null ? 0 : 1;
            newestBatch = arrivingBatch;
            arrivingBatch = new ArrayList<>();
            eventsBeforeBatch = events.size();
            notifyAll();
        }
    }
}
