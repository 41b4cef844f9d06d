BEGIN TRANSACTION;
CREATE TABLE absences (
        key TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
        seat INTEGER NOT NULL,
        since REAL NOT NULL,
        PRIMARY KEY (key, seat)
    ) WITHOUT ROWID;
INSERT INTO "absences" VALUES('linked',1,1790000060.0);
CREATE TABLE devices (
        key TEXT NOT NULL REFERENCES rooms ON DELETE CASCADE,
        visitor TEXT NOT NULL,
        seat INTEGER NOT NULL,
        is_first INTEGER NOT NULL,
        is_listed INTEGER NOT NULL,
        PRIMARY KEY (key, visitor)
    ) WITHOUT ROWID;
INSERT INTO "devices" VALUES('linked','ann',0,1,1);
INSERT INTO "devices" VALUES('linked','bob',1,1,1);
INSERT INTO "devices" VALUES('linked','phone',0,0,1);
CREATE TABLE heartbeat (seen REAL NOT NULL);
INSERT INTO "heartbeat" VALUES(0.0);
CREATE TABLE matches (
        key TEXT PRIMARY KEY,
        game TEXT NOT NULL,
        names TEXT NOT NULL,
        players TEXT NOT NULL,
        position INTEGER NOT NULL,
        rerolls INTEGER NOT NULL,
        assists TEXT NOT NULL,
        moves INTEGER NOT NULL,
        finished INTEGER NOT NULL,
        revision INTEGER NOT NULL,
        updated REAL NOT NULL
    , result TEXT, notes TEXT NOT NULL DEFAULT '{}', stand_ins TEXT NOT NULL DEFAULT '{}');
INSERT INTO "matches" VALUES('undone','skywars','["Zo\u00eb"]','["human"]',3,1,'["reroll", "undo"]',2,0,1,1790000000.0,NULL,'{}','{}');
INSERT INTO "matches" VALUES('finished','field','["Ann", "Computer"]','["human", "classic"]',2,0,'[]',2,1,1,1790000000.0,'{"verdict": "Computer wins!", "winner": 1, "scores": [0, 1], "is_assisted": false}','{}','{}');
INSERT INTO "matches" VALUES('linked','battleship','["Ann", "Bob"]','["human", "human"]',1,0,'["hint"]',1,0,2,1790000000.0,NULL,'{"help": {"hint": [1]}}','{}');
CREATE TABLE rooms (
        key TEXT PRIMARY KEY REFERENCES matches ON DELETE CASCADE,
        invitation TEXT,
        rematch TEXT
    , move_seconds INTEGER, deadline REAL, details TEXT NOT NULL DEFAULT '{}');
INSERT INTO "rooms" VALUES('linked','invitation',NULL,86400,1790086400.0,'{"advice":false,"wins":{"0":2,"1":1},"undo":{"seat":0,"moves":["Ann''s whole fleet."],"agreed":[0]}}');
CREATE TABLE setups (
        key TEXT PRIMARY KEY REFERENCES matches ON DELETE CASCADE,
        rules_version INTEGER NOT NULL,
        seed TEXT NOT NULL,
        options TEXT NOT NULL
    );
INSERT INTO "setups" VALUES('undone',1,'18446744073709551615','{"max_turns": 10000, "size": 4, "steer": false, "aggressive_moves": null, "spawn_chance": 0.3333333333333333, "passive_limit": 2, "aggressive_limit": 3, "enemies": [{"name": "BattleStar", "look": "*", "weight": 1.0, "speed": 1, "strength": 1}, {"name": "BattleCruiser", "look": "C", "weight": 1.0, "speed": 1, "strength": 1}, {"name": "BattleShooter", "look": "S", "weight": 1.0, "speed": 1, "strength": 1}]}');
INSERT INTO "setups" VALUES('finished',1,'7','{"max_turns": 10000, "size": 5, "diagonals": true, "sabotage": "steal", "coins": [3000, 10000], "attack": 5, "defence": 7, "hearts": 3, "attack_dice": 3, "defence_dice": 2, "die_sides": 6, "weaken_by": 2, "weaken_price": [500, 1500], "square_price": [1000, 2500], "boosts": [[2, 0, 0], [1, 0, 0], [1, 1, 0], [0, 2, 0], [0, 0, 1500], [0, 0, 800], [-1, 0, 500], [0, -1, 0], [0, 0, -600]]}');
INSERT INTO "setups" VALUES('linked',1,'7','{"max_turns": 10000, "size": 10, "fleet": [4, 3, 3, 2, 2, 2, 1, 1, 1, 1], "touching": true, "extra_shot": true, "solo": false, "layouts": []}');
CREATE TABLE steps (
        key TEXT NOT NULL REFERENCES matches ON DELETE CASCADE,
        number INTEGER NOT NULL,
        action TEXT NOT NULL,
        PRIMARY KEY (key, number)
    ) WITHOUT ROWID
    ;
INSERT INTO "steps" VALUES('finished',0,'capture 1,1');
INSERT INTO "steps" VALUES('finished',1,'resign 0');
INSERT INTO "steps" VALUES('linked',0,'auto');
INSERT INTO "steps" VALUES('undone',0,'passive');
INSERT INTO "steps" VALUES('undone',1,'reroll 1');
INSERT INTO "steps" VALUES('undone',2,'passive');
INSERT INTO "steps" VALUES('undone',3,'passive');
CREATE INDEX matches_by_age ON matches (finished, updated);
CREATE INDEX setups_by_seed ON setups (seed)
    ;
CREATE INDEX devices_by_visitor ON devices (visitor);
CREATE INDEX rooms_by_deadline ON rooms (deadline) WHERE deadline IS NOT NULL;
CREATE INDEX absences_by_age ON absences (since);
CREATE INDEX rooms_by_rematch ON rooms (rematch) WHERE rematch IS NOT NULL
    ;
COMMIT;
PRAGMA user_version = 6;
