package wartable;

import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;

/** Why a bot forfeits. The message completes "The bot ...". A bot's `catch (Exception e)` misses it. */
final class Fault extends Error {
    private static final int MOST_FRAMES = 12;
    private static final int MOST_CAUSES = 3;

    Fault(String message) {
        super(message);
    }

    /** Prints the stack trace, without Wartable's part of it, and says briefly what happened. */
    static String report(Throwable error) {
        while (error.getCause() != null
                && (error instanceof InvocationTargetException
                        || error instanceof ExceptionInInitializerError)) {
            error = error.getCause();
        }
        if (error instanceof Fault) return error.getMessage();
        Throwable told = error;
        for (int depth = 0; told != null && depth <= MOST_CAUSES; depth++, told = told.getCause()) {
            Host.PRINTED.println((depth == 0 ? "Exception in thread \"main\" " : "Caused by: ") + told);
            printFrames(told.getStackTrace());
        }
        // Where the stack or the memory runs out is a matter of chance.
        String place = error instanceof VirtualMachineError ? "" : place(error.getStackTrace());
        return "raised " + error.getClass().getSimpleName() + place;
    }

    /** Such as " at line 7 of Mine.java". */
    static String place(StackTraceElement[] stack) {
        StackTraceElement own = innermostOwn(stack);
        return own == null ? "" : " at line " + own.getLineNumber() + " of " + own.getFileName();
    }

    static StackTraceElement innermostOwn(StackTraceElement[] stack) {
        return Arrays.stream(stack).filter(Fault::isOwn).findFirst().orElse(null);
    }

    private static boolean isOwn(StackTraceElement frame) {
        return HostedBot.LOADER.equals(frame.getClassLoaderName());
    }

    private static void printFrames(StackTraceElement[] stack) {
        int end = stack.length;
        while (end > 0 && !isOwn(stack[end - 1])) end--;
        Arrays.stream(stack, 0, end)
                .filter(frame -> isOwn(frame) || !frame.getClassName().startsWith("wartable."))
                .limit(MOST_FRAMES)
                .forEach(frame -> Host.PRINTED.println(
                        "\tat " + frame.toString().replaceFirst("^\\w+//", "")));
    }
}
