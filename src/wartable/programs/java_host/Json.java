package wartable;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads the referee's JSON, which is always valid and has no spaces between its parts. */
final class Json {
    private final String text;
    private int at;

    private Json(String text) {
        this.text = text;
    }

    static Data read(String line) {
        return (Data) new Json(line).value();
    }

    static String quoted(String text) {
        StringBuilder built = new StringBuilder("\"");
        text.codePoints().forEach(one -> {
            if (one < ' ' || one == '"' || one == '\\') built.append(String.format("\\u%04x", one));
            else built.appendCodePoint(one);
        });
        return built.append('"').toString();
    }

    private Object value() {
        if (take('{')) {
            Map<String, Object> values = new LinkedHashMap<>();
            for (; !take('}'); take(',')) {
                String name = (String) value();
                take(':');
                values.put(name, value());
            }
            return new Data(values);
        }
        if (take('[')) {
            List<Object> items = new ArrayList<>();
            for (; !take(']'); take(',')) items.add(value());
            return items;
        }
        return take('"') ? string() : word();
    }

    private boolean take(char wanted) {
        if (text.charAt(at) != wanted) return false;
        at++;
        return true;
    }

    private String string() {
        StringBuilder built = new StringBuilder();
        while (!take('"')) {
            if (!take('\\')) built.append(text.charAt(at++));
            else if (take('u')) built.append((char) Integer.parseInt(text.substring(at, at += 4), 16));
            else built.append("\b\f\n\r\t\"\\/".charAt("bfnrt\"\\/".indexOf(text.charAt(at++))));
        }
        return built.toString();
    }

    private Object word() {
        int first = at;
        while (",]}".indexOf(text.charAt(at)) < 0) at++;
        String word = text.substring(first, at);
        if (word.equals("null")) return null;
        if (word.equals("true") || word.equals("false")) return Boolean.valueOf(word);
        try {
            long whole = Long.parseLong(word);
            if (whole == (int) whole) return (int) whole;
            return whole;
        } catch (NumberFormatException notWhole) {
            return Double.valueOf(word);
        }
    }
}
