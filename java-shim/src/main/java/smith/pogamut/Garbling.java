package smith.pogamut;

import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells Python of damaged lines. Pogamut only logs them, and goes on with default values in their fields. */
final class Garbling extends Handler {
    private static final Pattern COMPLAINT = Pattern.compile("State MSG_(\\w+) unprocessed");

    private final Inbox inbox;

    Garbling(Inbox inbox) {
        this.inbox = inbox;
    }

    @Override
    public void publish(LogRecord entry) {
        Matcher complaint = COMPLAINT.matcher(String.valueOf(entry.getMessage()));
        if (complaint.find()) {
            inbox.acceptGarbled(complaint.group(1));
        }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
}
