package wartable;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Named values, such as a view, a part of one, or an event. Print it to see what it holds. */
public class Data {
    private final Map<String, Object> values;

    Data(Map<String, Object> values) {
        this.values = values;
    }

    /** For a class that gives the same values as typed fields. */
    protected Data(Data source) {
        this(source.values);
    }

    /** The names of all the values. */
    public Set<String> names() {
        return values.keySet();
    }

    /** Whether there is a value of this name, and it is not null. */
    public boolean has(String name) {
        return values.get(name) != null;
    }

    /** An Integer, Long, Double, String, Boolean, List or Data, or null. */
    public Object get(String name) {
        if (!values.containsKey(name)) {
            throw new IllegalArgumentException(
                    "Nothing is called \"" + name + "\". The names are: " + String.join(", ", names()));
        }
        return values.get(name);
    }

    /** A whole number. */
    public int integer(String name) {
        return as(Integer.class, get(name), name);
    }

    /** Any number, whole or not. */
    public double number(String name) {
        return as(Double.class, get(name), name);
    }

    /** True or false. */
    public boolean flag(String name) {
        return as(Boolean.class, get(name), name);
    }

    /** A string. */
    public String text(String name) {
        return as(String.class, get(name), name);
    }

    /** A part that has named values of its own. */
    public Data object(String name) {
        return as(Data.class, get(name), name);
    }

    /** A list of anything that {@link #get} can return. */
    public List<?> list(String name) {
        return as(List.class, get(name), name);
    }

    /** A list of one type, such as {@code list("hand", Integer.class)}. An item may be null. */
    public <T> List<T> list(String name, Class<T> type) {
        List<T> items = new ArrayList<>();
        for (Object item : list(name)) {
            items.add(item == null ? null : as(type, item, name + "[" + items.size() + "]"));
        }
        return items;
    }

    @Override
    public String toString() {
        return values.toString();
    }

    private static <T> T as(Class<T> type, Object value, String name) {
        if (type == Double.class && value instanceof Number) {
            return type.cast(((Number) value).doubleValue());
        }
        if (type.isInstance(value)) return type.cast(value);
        String found = value == null ? "null" : inWords(value.getClass());
        throw new IllegalArgumentException("\"" + name + "\" is " + found + ", not " + inWords(type));
    }

    private static String inWords(Class<?> type) {
        if (type == Integer.class) return "an integer";
        if (type == Long.class) return "a number too large for an int";
        if (type == Double.class) return "a decimal number";
        if (type == Boolean.class) return "a flag (true or false)";
        if (type == String.class) return "text";
        if (type == Data.class) return "an object";
        return List.class.isAssignableFrom(type) ? "a list" : type.getSimpleName();
    }
}
