//! Records your search for `labs trace knights_tour`. You need not read or run this yourself.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::sync::{Mutex, mpsc};
use std::time::Duration;
use std::{env, process, thread};

use knights::{Board, Location, knights_tour, set_watcher, starting_square};

/// Enough for a recursion that is as deep as the largest board that can be traced.
const STACK_BYTES: usize = 64 << 20;

/// A stack overflow loses what is not yet written, so the first paths are written one by one.
const UNBUFFERED_PATHS: usize = 5000;

/// Later paths wait no longer than this to be written.
const FLUSH_INTERVAL: Duration = Duration::from_millis(100);

struct Record {
    file: BufWriter<File>,
    path: Vec<(usize, usize)>,
    paths: usize,
    /// How many more squares may be recorded.
    room: usize,
    /// A path that is longer than this has shown its fault already.
    longest: usize,
}

static RECORD: Mutex<Option<Record>> = Mutex::new(None);

fn main() {
    let numbers: Vec<usize> = env::args().skip(1).flat_map(|it| it.parse()).collect();
    let (Some(file), &[m, n, room]) = (env::var_os("LABS_TRACE_FILE"), &numbers[..]) else {
        eprintln!("This example is run by `labs trace knights_tour`.");
        process::exit(2);
    };
    *RECORD.lock().unwrap() = Some(Record {
        file: BufWriter::new(File::create(file).unwrap()),
        path: Vec::new(),
        paths: 0,
        room,
        longest: 2 * m * n + 1,
    });
    write_line("format 1", &[]);
    write_line("start", starting_square(Board::new(m, n)).as_slice());
    set_watcher(|path| with_record(|record| record.add(path)));

    let (sender, receiver) = mpsc::channel();
    let search = move || sender.send(knights_tour(m, n));
    let thread = thread::Builder::new().stack_size(STACK_BYTES);
    thread.spawn(search).unwrap();
    loop {
        match receiver.recv_timeout(FLUSH_INTERVAL) {
            Ok(tour) => return write_line("answer", &tour[..tour.len().min(2 * m * n + 1)]),
            Err(mpsc::RecvTimeoutError::Timeout) => flush(),
            Err(mpsc::RecvTimeoutError::Disconnected) => break,
        }
    }
    // The search panicked, and has said why.
    flush();
    process::exit(101);
}

fn with_record(action: impl FnOnce(&mut Record)) {
    let mut record = RECORD.lock().unwrap_or_else(|error| error.into_inner());
    action(record.as_mut().unwrap());
}

fn flush() {
    with_record(|record| record.file.flush().unwrap());
}

fn write_line(word: &str, squares: &[Location]) {
    with_record(|record| {
        write!(record.file, "{word}").unwrap();
        record.end_line(squares);
        record.file.flush().unwrap();
    });
}

impl Record {
    /// Writes how much of the last path is kept, and then the squares that follow.
    fn add(&mut self, path: &[Location]) {
        let last = self.path.as_slice();
        let shorter = last.len().min(path.len());
        let mut kept = 0;
        while kept < shorter && last[kept].0 == path[kept].row() && last[kept].1 == path[kept].col()
        {
            kept += 1;
        }
        let added = &path[kept..path.len().min(self.longest)];
        // A call after `pop` is free, since the square was paid for when it was added.
        let cost = added.len().max(usize::from(kept == last.len()));
        self.path.truncate(kept);
        for square in added {
            self.path.push((square.row(), square.col()));
        }
        write!(self.file, "{kept}").unwrap();
        self.end_line(added);

        self.paths += 1;
        self.room = self.room.saturating_sub(cost);
        if self.room == 0 || path.len() >= self.longest {
            writeln!(self.file, "cut").unwrap();
            self.file.flush().unwrap();
            process::exit(0);
        }
        if self.paths <= UNBUFFERED_PATHS {
            self.file.flush().unwrap();
        }
    }

    fn end_line(&mut self, squares: &[Location]) {
        for square in squares {
            write!(self.file, " {} {}", square.row(), square.col()).unwrap();
        }
        writeln!(self.file).unwrap();
    }
}
