package wartable;

import java.util.List;

/** All that a bot may see when it is to move, in any game. */
public class View extends Data {
    /** Your seat. The first is 0. */
    public final int seat;
    /** How many players there are. */
    public final int seats;
    /** The name of the game. */
    public final String game;
    /** The options that the game is played with. */
    public final Data options;
    /** What has happened since your last move. Each event has a {@code text("kind")}. */
    public final List<Data> events;

    View(Data start, Data move) {
        super(move.object("view"));
        seat = start.integer("seat");
        seats = start.integer("seats");
        game = start.text("game");
        options = start.object("options");
        events = move.list("events", Data.class);
    }

    /** For one game's view. That class is named after its game, and has a constructor like this. */
    protected View(View source) {
        super(source);
        seat = source.seat;
        seats = source.seats;
        game = source.game;
        options = source.options;
        events = source.events;
    }
}
