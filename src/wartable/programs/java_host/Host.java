package wartable;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.net.URL;
import java.util.Arrays;
import java.util.Collections;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;

/** The process of a Java bot. It answers every message, and may answer any with a `fault`. */
final class Host {
    static final PrintStream PRINTED =
            new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8) {
                @Override
                public void close() {}
            };
    private static final int MOST_THREADS = 32; // that finished games may leave behind

    private static URL classes;
    private static String name;
    private static HostedBot bot;
    private static byte[] reserve = new byte[1 << 19]; // room to report that the heap is full

    /** The arguments are the folder of the student's classes, and the class with `choose`. */
    public static void main(String[] arguments) throws IOException {
        classes = new File(arguments[0]).toURI().toURL();
        name = arguments[1];
        BufferedReader messages = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        PrintStream answers = new PrintStream(new FileOutputStream(FileDescriptor.out), true, UTF_8);
        Thread playing = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> tellPlace(playing.getStackTrace())));
        for (String line; (line = messages.readLine()) != null; ) {
            String answer;
            try {
                answer = answer(Json.read(line));
            } catch (Throwable error) {
                reserve = null;
                answer = "{\"fault\":" + Json.quoted(Fault.report(error)) + "}";
            }
            answers.println(answer);
        }
        Runtime.getRuntime().halt(0); // the bot's threads must not keep it alive
    }

    private static String answer(Data message) throws ReflectiveOperationException {
        switch (message.text("type")) {
            case "hello":
                return "{\"protocol\":1}";
            case "start":
                redirect();
                seed((long) message.number("seed"));
                bot = new HostedBot(classes, name, message);
                return "{\"loaded\":true,\"policy\":false}";
            case "move":
                return "{\"action\":" + Json.quoted(bot.choose(message)) + "}";
            default:
                bot = null;
                // A fault after a finished game costs the bot nothing, and gets it a new process.
                if (Thread.activeCount() > MOST_THREADS && !message.list("scores").isEmpty()) {
                    throw new Fault("left threads running");
                }
                return "{\"ended\":true}";
        }
    }

    private static void redirect() {
        System.setOut(PRINTED);
        System.setErr(PRINTED);
        System.setIn(new InputStream() {
            @Override
            public int read() {
                throw new Fault("read System.in" + Fault.place(new Throwable().getStackTrace())
                        + ", but nobody is there to type. All that it may know is in `view` and `legal`");
            }
        });
    }

    /** Java has no way to ask for this, so it sets private fields. java.py seeds `new Random()`. */
    private static void seed(long seed) {
        try {
            Class<?> holder = Class.forName("java.lang.Math$RandomNumberGeneratorHolder");
            Random shared = (Random) opened(holder, "randomNumberGenerator").get(null);
            shared.setSeed(seed);
            opened(Collections.class, "r").set(null, new Random(shared.nextLong()));
            ThreadLocalRandom.current(); // or its first use would replace the seed
            opened(Thread.class, "threadLocalRandomSeed").set(Thread.currentThread(), shared.nextLong());
        } catch (ReflectiveOperationException renamed) {
            PRINTED.println("Wartable cannot seed this Java, so games may not repeat: " + renamed);
        }
    }

    private static Field opened(Class<?> type, String name) throws NoSuchFieldException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    /** The referee ends a slow bot with a signal, and reads this as it does a Python bot's stack. */
    private static void tellPlace(StackTraceElement[] stack) {
        StackTraceElement own = Fault.innermostOwn(stack);
        if (own == null || Arrays.toString(stack).contains("java.lang.Runtime.exit")) return;
        PRINTED.println("Stack (most recent call first):\n  File \"" + own.getFileName()
                + "\", line " + own.getLineNumber());
    }
}
