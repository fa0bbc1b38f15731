package smith.pogamut;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/** A GameBots message or command. In JSON it is {@code ["KIND", {"Key": "value"}]}. */
final class Message {
    private static final Pattern WORD = Pattern.compile("[A-Za-z][A-Za-z0-9]*");
    private static final Pattern UNSAFE = Pattern.compile("[^ -z|~]");
    private static final String ESCAPES = "\"\\/bfnrt";
    private static final String ESCAPED = "\"\\/\b\f\n\r\t";

    final String kind;
    final Map<String, String> fields = new LinkedHashMap<>();

    Message(String kind) {
        this.kind = kind;
    }

    Message with(String key, String value) {
        fields.put(key, value);
        return this;
    }

    /** GameBots has no escapes, so braces, line ends and all else that is not printable ASCII are replaced. */
    static String harmless(String value) {
        return UNSAFE.matcher(value).replaceAll("_");
    }

    String toLine() {
        StringBuilder line = new StringBuilder(kind);
        fields.forEach((key, value) -> line.append(" {").append(key).append(' ').append(harmless(value)).append('}'));
        return line.toString();
    }

    static String toJson(Iterable<Message> messages) {
        StringJoiner list = new StringJoiner(",", "[", "]");
        for (Message message : messages) {
            StringJoiner object = new StringJoiner(",", "{", "}");
            message.fields.forEach((key, value) -> object.add(quote(key) + ":" + quote(value)));
            list.add("[" + quote(message.kind) + "," + object + "]");
        }
        return list.toString();
    }

    /** Reads a list of commands whose values are all strings. Pogamut brings no JSON library to do it. */
    static List<Message> fromJson(String json) {
        List<Message> commands = new ArrayList<>();
        boolean inFields = false;
        String key = null;
        for (int at = 0; at < json.length(); at++) {
            char next = json.charAt(at);
            if (next == '"') {
                StringBuilder text = new StringBuilder();
                at = unquote(json, at + 1, text);
                if (!inFields) {
                    commands.add(new Message(word(text.toString())));
                } else if (key == null) {
                    key = word(text.toString());
                } else {
                    commands.get(commands.size() - 1).with(key, text.toString());
                    key = null;
                }
            } else if (next == '{' || next == '}') {
                inFields = next == '{';
            } else if ("[],: ".indexOf(next) < 0) {
                throw new IllegalArgumentException("Every value must be a string in " + json);
            }
        }
        return commands;
    }

    private static String word(String text) {
        if (!WORD.matcher(text).matches()) {
            throw new IllegalArgumentException(quote(text) + " is not a GameBots command or key");
        }
        return text;
    }

    /** Appends the string that starts at {@code at} to {@code text}, and returns where its closing quote is. */
    private static int unquote(String json, int at, StringBuilder text) {
        for (; json.charAt(at) != '"'; at++) {
            if (json.charAt(at) != '\\') {
                text.append(json.charAt(at));
            } else if (json.charAt(++at) == 'u') {
                text.append((char) Integer.parseInt(json.substring(at + 1, at + 5), 16));
                at += 4;
            } else {
                text.append(ESCAPED.charAt(ESCAPES.indexOf(json.charAt(at))));
            }
        }
        return at;
    }

    private static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char next : text.toCharArray()) {
            if (next < ' ' || next > '~' || next == '"' || next == '\\') {
                quoted.append(String.format("\\u%04x", (int) next));
            } else {
                quoted.append(next);
            }
        }
        return quoted.append('"').toString();
    }
}
