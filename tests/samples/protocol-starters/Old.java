// A Wartable bot, for Java 11 or newer. Try it with: wartable bot try battleship THIS_FILE
// Only answers may go to System.out. For notes, use System.err.

// In one game, the view was this. For the rules, run: wartable rules battleship
//   "size": 10
//   "fleet": [4, 3, 3, 2, 2, 2, 1, 1, 1, 1]
//   "touching": true
//   "placing": false
//   "seas": [{"ready": true, "marks": ".ox...o..........o......o.....o...o............o.......
//       ....o................o...........o...........", "sunk": [], "ships": null}, {"ready":
//       true, "marks": "...o.....x............o.o..o.o......................oX...o............
//       .o.o.....xx......X..o.......o.", "sunk": [["D6"], ["H9"]], "ships": [["A6", "A7", ...
// And `legal` was:
//   ["A1", "D1", "E1", "F1", "H1", "I1", "J1", "A2", "B2", "C2", "D2", "E2", "F2", "G2", "I2",
//       "J2", "A3", "B3", "C3", "D3", "F3", "G3", "H3", "I3", "J3", "B4", "C4", "D4", "F4",
//       "G4", "H4", "I4", "J4", "A5", "B5", "C5", "D5", "E5", "F5", "G5", "I5", "J5", "A6",
//       "B6", "C6", "D6", "E6", "F6", "G6", "H6", "I6", "A7", "B7", "C7", "D7", "E7", ...

import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;

class Bot {
    static SplittableRandom random; // seeded for each game, so that a tournament can be repeated

    // Return one of the strings in `legal`. `view` is all that your seat can see, `events` is what
    // happened since your last move, and `start` has the game, its options and your seat.
    static String choose(Map<?, ?> view, List<?> legal, List<?> events, Map<?, ?> start) {
        if ((Boolean) view.get("placing")) return "auto"; // or a ship, as in "place A1 down"
        int size = number(view.get("size")), seat = number(start.get("seat"));
        var seas = list(view.get("seas"));
        var target = map(seas.get(seas.size() - 1 - seat)); // the other seat's, or the only one
        // One sign for each cell, row by row: . not shot at, o a miss, x a hit, X a sunk ship.
        String marks = (String) target.get("marks");
        var besideHits = new ArrayList<String>();
        for (int index = 0; index < marks.length(); index++) {
            if (marks.charAt(index) != 'x') continue;
            for (int[] step : new int[][] {{-1, 0}, {1, 0}, {0, -1}, {0, 1}}) {
                int row = index / size + step[0], column = index % size + step[1];
                String cell = (char) ('A' + column) + "" + (row + 1); // such as "B7"
                if (legal.contains(cell)) besideHits.add(cell);
            }
        }
        return pick(besideHits.isEmpty() ? legal : besideHits);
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
