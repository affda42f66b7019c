-- The record of one exam. Columns marked JSON hold UTF-8 text; times are UTC.

-- What the exam was made from, and what holds for it now.
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL); -- JSON

-- A paper is named after the student it was drawn for, or is a spare.
CREATE TABLE papers (
    id TEXT PRIMARY KEY,
    code TEXT NOT NULL,
    large_print INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE contents (
    paper TEXT PRIMARY KEY REFERENCES papers,
    draws TEXT NOT NULL,   -- JSON: givens and keys
    text TEXT NOT NULL,    -- JSON: the paper as printed
    solution TEXT NOT NULL -- JSON: the working
);
-- Keys and working as they were before a regrade.
CREATE TABLE former_contents (
    paper TEXT NOT NULL REFERENCES papers,
    draws TEXT NOT NULL,
    solution TEXT NOT NULL,
    replaced TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);

CREATE TABLE students (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    sort_name TEXT NOT NULL,
    row TEXT NOT NULL, -- JSON: the whole roster row
    paper TEXT NOT NULL UNIQUE REFERENCES papers
);

-- Every answer file received. A held one without a student belongs to nobody yet.
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY,
    student TEXT REFERENCES students,
    source TEXT NOT NULL,
    sender TEXT, -- the student that the file's name or place pointed to
    sha256 TEXT NOT NULL,
    state TEXT NOT NULL CHECK (state IN ('current', 'replaced', 'held', 'dismissed')),
    hold TEXT NOT NULL DEFAULT '', -- the kind of reason for which it is or was held
    reason TEXT NOT NULL DEFAULT '',
    sample INTEGER NOT NULL DEFAULT 0,
    received TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    answers TEXT, -- JSON by part, where the file could be read
    content BLOB NOT NULL
);
CREATE UNIQUE INDEX one_current_submission ON submissions (student) WHERE state = 'current';
CREATE INDEX submissions_by_student ON submissions (student);
CREATE INDEX sample_submissions ON submissions (sample) WHERE sample;
CREATE INDEX submissions_by_hash ON submissions (sha256);

-- What markers decided. The latest that is not undone counts, while the answer is still the one it was made for.
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY,
    action INTEGER NOT NULL, -- decisions made together are undone together
    student TEXT NOT NULL REFERENCES students,
    part TEXT NOT NULL,
    answer TEXT,  -- JSON; NULL for a part marked on paper
    score TEXT,   -- a fraction of the part
    reading TEXT, -- JSON: what the answer is to be read as
    comment TEXT NOT NULL DEFAULT '',
    marker TEXT NOT NULL,
    made TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    undone TEXT,
    sample INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX decisions_by_student ON decisions (student);
CREATE INDEX decisions_by_action ON decisions (action);
CREATE INDEX decisions_on_paper ON decisions (part) WHERE answer IS NULL AND undone IS NULL;

-- Automatic marks. They stand until the answers change or a regrade is confirmed, whatever happens to the code.
CREATE TABLE marks (
    student TEXT PRIMARY KEY REFERENCES students,
    basis TEXT NOT NULL, -- a hash of the paper's id and the answers marked
    marks TEXT NOT NULL  -- JSON
);

CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    event TEXT NOT NULL,
    detail TEXT NOT NULL -- JSON
);
