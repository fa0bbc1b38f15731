package smith.pogamut;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.TreeMap;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.stream.Collectors;

/** An agent's latest warnings, bounded by category so that a chatty one cannot push out the lexer's. */
final class Warnings extends Handler {
    private static final int KEPT_PER_CATEGORY = 100;
    private static final String LEVEL_NOTICE = "Log level set to";

    private final String agentName;
    private final Map<String, Deque<String>> byCategory = new TreeMap<>();

    Warnings(String agentName) {
        this.agentName = agentName;
    }

    @Override
    public synchronized void publish(LogRecord entry) {
        String text = String.valueOf(entry.getMessage());
        if (entry.getLevel().intValue() < Level.WARNING.intValue() || text.startsWith(LEVEL_NOTICE)) {
            return;
        }
        String category = String.valueOf(entry.getLoggerName());
        Deque<String> kept = byCategory.computeIfAbsent(category, unseen -> new ArrayDeque<>());
        if (kept.size() == KEPT_PER_CATEGORY) {
            kept.removeFirst();
        }
        kept.add(String.join("\t", category, entry.getLevel().getName(), text.replaceAll("\\s", " ")));
        System.err.println(agentName + " [" + category + "] " + text);
    }

    /** A line each: category, level and text, with tabs between. */
    synchronized String latest() {
        return byCategory.values().stream().flatMap(Deque::stream).collect(Collectors.joining("\n"));
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
}
