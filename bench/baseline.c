/* Sky Wars and Battleship under their default rules, with no engine: what one core can do.
 *
 * Each exported function plays that many games and returns their total length.
 */
#include <stdbool.h>
#include <stdint.h>

/* A number from 0 up to `bound`, from SplitMix64. */
static inline unsigned roll(uint64_t *dice, unsigned bound) {
    uint64_t bits = (*dice += UINT64_C(0x9e3779b97f4a7c15));
    bits ^= bits >> 30;
    bits *= UINT64_C(0xbf58476d1ce4e5b9);
    bits ^= bits >> 27;
    bits *= UINT64_C(0x94d049bb133111eb);
    bits ^= bits >> 31;
    return (unsigned)(((bits >> 32) * bound) >> 32);
}

enum { SKY = 4, SQUARES = SKY * SKY, HOLE = 0, MOST_MOVES = 10000 };

typedef struct {
    unsigned count, squares[8];
} Neighbours;

static void chart(Neighbours sky[SQUARES]) {
    for (int square = 0; square < SQUARES; square++) {
        Neighbours *around = &sky[square];
        around->count = 0;
        for (int way = 0; way < 9; way++) {
            int row = square / SKY + way / 3 - 1, column = square % SKY + way % 3 - 1;
            bool inside = row >= 0 && row < SKY && column >= 0 && column < SKY;
            if (inside && way != 4) around->squares[around->count++] = row * SKY + column;
        }
    }
}

static inline unsigned fly(uint64_t *dice, const Neighbours *around) {
    return around->squares[roll(dice, around->count)];
}

static int passive_flight(uint64_t *dice, const Neighbours sky[SQUARES]) {
    unsigned enemies[MOST_MOVES], flying = 0, master = roll(dice, SQUARES - 1) + 1;
    for (int move = 1; move < MOST_MOVES; move++) {
        unsigned met = 0;
        master = fly(dice, &sky[master]);
        for (unsigned enemy = 0; enemy < flying; enemy++) {
            unsigned square = fly(dice, &sky[enemies[enemy]]);
            if (square == master) met++;
            else enemies[enemy - met] = square;
        }
        flying -= met;
        if (roll(dice, 3) == 0) {
            if (master == HOLE) met++;
            else enemies[flying++] = HOLE;
        }
        if (met > 1) return move;
    }
    return MOST_MOVES;
}

int64_t skywars(uint64_t dice, int games) {
    Neighbours sky[SQUARES];
    int64_t moves = 0;
    chart(sky);
    while (games--) moves += passive_flight(&dice, sky);
    return moves;
}

enum { SIDE = 10, CELLS = SIDE * SIDE, SHIPS = 10 };

static const unsigned FLEET[SHIPS] = {4, 3, 3, 2, 2, 2, 1, 1, 1, 1};

typedef struct {
    bool ship[CELLS];
    uint8_t targets[CELLS]; /* the first `unshot` have not been shot at */
    unsigned unshot, afloat;
} Sea;

/* Fails on an overlap: only redrawing the whole fleet keeps every layout equally likely. */
static bool draw_fleet(uint64_t *dice, Sea *sea) {
    *sea = (Sea){.unshot = CELLS};
    for (int ship = 0; ship < SHIPS; ship++) {
        unsigned along = roll(dice, 2) ? 1 : SIDE, aside = SIDE + 1 - along;
        unsigned cell = roll(dice, SIDE) * aside;
        cell += roll(dice, SIDE - FLEET[ship] + 1) * along;
        for (unsigned part = 0; part < FLEET[ship]; part++, cell += along) {
            if (sea->ship[cell]) return false;
            sea->ship[cell] = true;
        }
        sea->afloat += FLEET[ship];
    }
    return true;
}

static void set_up(uint64_t *dice, Sea *sea) {
    while (!draw_fleet(dice, sea)) continue;
    for (int cell = 0; cell < CELLS; cell++) sea->targets[cell] = cell;
}

/* Shoots until a miss or the last sinking, and returns the number of shots. */
static inline int take_turn(uint64_t *dice, Sea *sea) {
    int shots = 0;
    bool hit;
    do {
        uint8_t *target = &sea->targets[roll(dice, sea->unshot--)];
        hit = sea->ship[*target];
        *target = sea->targets[sea->unshot];
        shots++;
    } while (hit && --sea->afloat);
    return shots;
}

int64_t battleship(uint64_t dice, int games) {
    int64_t shots = 0;
    while (games--) {
        Sea first, second;
        set_up(&dice, &first);
        set_up(&dice, &second);
        do {
            shots += take_turn(&dice, &second);
            if (second.afloat) shots += take_turn(&dice, &first);
        } while (first.afloat && second.afloat);
    }
    return shots;
}
