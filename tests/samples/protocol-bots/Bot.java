// A bot that speaks the protocol itself.
// Only answers may go to System.out. For notes, use System.err.

import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;

class Bot {
    static SplittableRandom random; // seeded for each game, so that a tournament can be repeated

    // Return one of the strings in `legal`. `view` is all that your seat can see, `events` is what
    // happened since your last move, and `start` has the game, its options and your seat.
    static String choose(Map<?, ?> view, List<?> legal, List<?> events, Map<?, ?> start) {
        if (legal.contains("auto")) return "auto"; // some games offer to do the setting up for you
        return pick(legal);
    }

    static String pick(List<?> actions) { return (String) actions.get(random.nextInt(actions.size())); }

    // The parts of a view: list(view.get("name")), map(list.get(0)), number(map.get("size")).
    static List<?> list(Object value) { return (List<?>) value; }
    static Map<?, ?> map(Object value) { return (Map<?, ?>) value; }
    static int number(Object value) { return ((Number) value).intValue(); }

    public static void main(String[] arguments) throws IOException {
        var in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        Map<?, ?> start = null;
        for (String line; (line = in.readLine()) != null; ) {
            var message = (Map<?, ?>) new Json(line).read();
            Object type = message.get("type");
            if (type.equals("hello")) out.println("{\"protocol\": 1}");
            if (type.equals("start")) {
                start = message; // a new game: reset here whatever you remember
                random = new SplittableRandom(100L * number(start.get("number")) + number(start.get("seat")));
            }
            if (type.equals("move")) {
                String action = choose((Map<?, ?>) message.get("view"),
                        (List<?>) message.get("legal"), (List<?>) message.get("events"), start);
                out.println("{\"action\": \"" + action.replaceAll("[\\\\\"]", "\\\\$0") + "\"}");
            }
        }
    }
}

// Reads the referee's JSON, which has no spaces between its parts, into Map, List, String,
// Long, Double, Boolean and null.
class Json {
    final String text;
    int at;

    Json(String text) { this.text = text; }

    Object read() {
        if (take('{')) {
            var map = new LinkedHashMap<Object, Object>();
            for (; !take('}'); take(',')) {
                Object key = read();
                take(':');
                map.put(key, read());
            }
            return map;
        }
        if (take('[')) {
            var list = new ArrayList<Object>();
            for (; !take(']'); take(',')) list.add(read());
            return list;
        }
        return take('"') ? string() : word();
    }

    boolean take(char wanted) {
        if (text.charAt(at) != wanted) return false;
        at++;
        return true;
    }

    String string() {
        var built = new StringBuilder();
        while (!take('"')) {
            if (!take('\\')) built.append(text.charAt(at++));
            else if (take('u')) built.append((char) Integer.parseInt(text.substring(at, at += 4), 16));
            else built.append("\b\f\n\r\t\"\\/".charAt("bfnrt\"\\/".indexOf(text.charAt(at++))));
        }
        return built.toString();
    }

    Object word() {
        int first = at;
        while (",]}".indexOf(text.charAt(at)) < 0) at++;
        String word = text.substring(first, at);
        if (word.equals("null")) return null;
        if (word.equals("true") || word.equals("false")) return Boolean.valueOf(word);
        if (word.matches("-?[0-9]+")) return Long.valueOf(word);
        return Double.valueOf(word);
    }
}
