package wartable;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** The student's class in one game. It is loaded anew, so that its static fields are fresh. */
final class HostedBot {
    /** The name of the class loader, by which a stack shows the student's own lines. */
    static final String LOADER = "bot";

    private final Data start;
    private final Method choose;
    private final Constructor<?> typedView;
    private final Object player;

    HostedBot(URL classes, String name, Data start) throws ReflectiveOperationException {
        this.start = start;
        ClassLoader loader = new OwnClassesFirst(classes);
        Thread.currentThread().setContextClassLoader(loader);
        Class<?> type = Class.forName(name, true, loader);
        choose = find(type, start.text("game"));
        choose.setAccessible(true);
        typedView = choose.getParameterTypes()[0].getDeclaredConstructor(View.class);
        player = Modifier.isStatic(choose.getModifiers()) ? null : create(type);
    }

    String choose(Data move) throws ReflectiveOperationException {
        Object view = typedView.newInstance(new View(start, move));
        Object action = choose.invoke(player, view, move.list("legal"));
        if (action != null) return (String) action;
        throw new Fault("answered null. choose must always return one of the strings in `legal`");
    }

    /** A class may have a `choose` for each game, and one for all the others. */
    private static Method find(Class<?> type, String game) {
        List<Method> named = new ArrayList<>();
        for (Class<?> one = type; one != null; one = one.getSuperclass()) {
            for (Method method : one.getDeclaredMethods()) {
                if (method.getName().equals("choose")) named.add(method);
            }
        }
        for (boolean isTyped : new boolean[] {true, false}) {
            for (Method method : named) {
                if (!takesViewAndLegal(method)) continue;
                Class<?> view = method.getParameterTypes()[0];
                if (isTyped ? isOf(view, game) : view == View.class) return method;
            }
        }
        for (Method method : named) {
            if (takesViewAndLegal(method)) {
                throw new Fault("takes " + method.getParameterTypes()[0].getSimpleName()
                        + ", which is the view of another game. This game is " + game);
            }
        }
        String found = named.isEmpty()
                ? "has no method called choose in class " + type.getSimpleName()
                : "has " + signature(named.get(0)) + ", which Wartable cannot call";
        throw new Fault(found + ". Write: public String choose(View view, List<String> legal), "
                + "with import wartable.*; at the top. Your game's view class can replace View");
    }

    private static boolean takesViewAndLegal(Method method) {
        Class<?>[] taken = method.getParameterTypes();
        return method.getReturnType() == String.class
                && taken.length == 2
                && View.class.isAssignableFrom(taken[0])
                && taken[1].isAssignableFrom(ArrayList.class);
    }

    private static boolean isOf(Class<?> view, String game) {
        return view.getSimpleName().equalsIgnoreCase(game.replaceAll("[^A-Za-z0-9]", "") + "View");
    }

    private static String signature(Method method) {
        String name = method.getReturnType().getSimpleName() + " choose(";
        StringJoiner text = new StringJoiner(", ", name, ")");
        for (Class<?> taken : method.getParameterTypes()) text.add(taken.getSimpleName());
        return text.toString();
    }

    private static Object create(Class<?> type) throws ReflectiveOperationException {
        try {
            Constructor<?> constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor.newInstance();
        } catch (NoSuchMethodException | InstantiationException unusable) {
            throw new Fault("cannot be made with new " + type.getSimpleName() + "(). "
                    + "The class needs a constructor with no parameters, and must not be abstract");
        }
    }

    /** A project's jars may include an old build of the bot itself. */
    private static final class OwnClassesFirst extends URLClassLoader {
        OwnClassesFirst(URL classes) {
            super(LOADER, new URL[] {classes}, getSystemClassLoader());
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve)
                throws ClassNotFoundException {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) return loaded;
            boolean isOwn = findResource(name.replace('.', '/') + ".class") != null;
            return isOwn ? findClass(name) : super.loadClass(name, resolve);
        }
    }
}
