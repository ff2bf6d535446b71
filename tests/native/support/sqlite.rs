//! SQLite with the real migrations and D1's limits, which fails when told to.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::fs;

use async_trait::async_trait;
use daybook::kernel::db::{Batch, Database, DatabaseError, Param, Rows, Sql};
use daybook::kernel::together::let_others_run;
use rusqlite::limits::Limit;
use rusqlite::types::Value;
use rusqlite::{Connection, StatementStatus, params_from_iter};

/// What happens to a batch that writes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// It does not arrive.
    Dropped,
    /// It commits, and its reply is lost.
    ReplyLost,
    /// It reports failure, and lands just before the next batch that writes.
    Delayed,
}

pub struct Sqlite {
    pub connection: Connection,
    pub faults: RefCell<VecDeque<Fault>>,
    pub round_trips: Cell<u32>,
    /// Whether a batch lets other calls run on its way here and on its way back.
    pub is_slow: Cell<bool>,
    /// For showing that a test would notice.
    pub skips_guards: Cell<bool>,
    delayed: RefCell<Vec<Vec<Sql>>>,
}

impl Sqlite {
    pub fn new() -> Self {
        let connection = Connection::open_in_memory().unwrap();
        let mut migrations: Vec<_> =
            fs::read_dir("migrations").unwrap().map(|file| file.unwrap().path()).collect();
        migrations.sort();
        for migration in migrations {
            connection.execute_batch(&fs::read_to_string(migration).unwrap()).unwrap();
        }
        for (limit, most) in [
            (Limit::SQLITE_LIMIT_VARIABLE_NUMBER, 100),
            (Limit::SQLITE_LIMIT_SQL_LENGTH, 100_000),
            (Limit::SQLITE_LIMIT_LENGTH, 2_000_000),
            (Limit::SQLITE_LIMIT_COMPOUND_SELECT, 5),
            (Limit::SQLITE_LIMIT_EXPR_DEPTH, 100),
            (Limit::SQLITE_LIMIT_FUNCTION_ARG, 32),
            (Limit::SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 50),
        ] {
            connection.set_limit(limit, most).unwrap();
        }
        connection.set_prepared_statement_cache_capacity(200);
        Self {
            connection,
            faults: RefCell::default(),
            round_trips: Cell::default(),
            is_slow: Cell::default(),
            skips_guards: Cell::default(),
            delayed: RefCell::default(),
        }
    }

    /// Every row of every table, as text.
    pub fn dump(&self) -> String {
        let rows = |query: &str| -> Vec<Vec<Value>> {
            let mut statement = self.connection.prepare_cached(query).unwrap();
            let columns = statement.column_count();
            let rows =
                statement.query_map([], |row| (0..columns).map(|index| row.get(index)).collect()).unwrap();
            rows.map(Result::unwrap).collect()
        };
        let tables = rows("SELECT 'SELECT * FROM ' || name FROM sqlite_schema WHERE type = 'table'");
        let table = |row: &Vec<Value>| match &row[0] {
            Value::Text(query) => format!("{query}: {:?}\n", rows(query)),
            other => panic!("{other:?}"),
        };
        tables.iter().map(table).collect()
    }

    /// Each row's one column, which is JSON.
    pub fn json(&self, query: &str) -> Vec<serde_json::Value> {
        let mut statement = self.connection.prepare_cached(query).unwrap();
        let rows = statement.query_map([], |row| row.get::<_, String>(0)).unwrap();
        rows.map(|row| serde_json::from_str(&row.unwrap()).unwrap()).collect()
    }

    pub fn forget_faults(&self) {
        self.faults.take();
        self.delayed.take();
    }

    pub fn count(&self, from: &str) -> i64 {
        self.connection.query_row(&format!("SELECT count(*) FROM {from}"), [], |row| row.get(0)).unwrap()
    }

    /// `rows_read` holds the steps of SQLite's machine, which grow with the rows it visits.
    fn run(&self, statements: &[Sql]) -> rusqlite::Result<Batch> {
        // A savepoint, so that a test can hold a transaction of its own around it.
        self.connection.execute_batch("SAVEPOINT batch")?;
        let outcome = self.run_each(statements);
        self.connection.execute_batch(if outcome.is_ok() {
            "RELEASE batch"
        } else {
            "ROLLBACK TO batch; RELEASE batch"
        })?;
        outcome
    }

    fn run_each(&self, statements: &[Sql]) -> rusqlite::Result<Batch> {
        let mut batch = Batch { results: Vec::new(), rows_read: 0 };
        for sql in
            statements.iter().filter(|sql| !(self.skips_guards.get() && sql.text.contains("commit_guard")))
        {
            let mut statement = self.connection.prepare_cached(&sql.text)?;
            let params = sql.params.iter().map(|param| match param {
                Param::Null => Value::Null,
                Param::Integer(number) => Value::Real(*number as f64),
                Param::Text(text) => Value::Text(text.clone()),
            });
            let rows = statement
                .query_map(params_from_iter(params), |row| row.get(0))?
                .collect::<Result<Rows, _>>()?;
            assert!(rows.iter().all(|row| !row.contains('\n')), "D1's rows are joined by line breaks");
            batch.results.push(rows);
            batch.rows_read += statement.reset_status(StatementStatus::VmStep) as u64;
        }
        Ok(batch)
    }
}

#[async_trait(?Send)]
impl Database for Sqlite {
    async fn batch(&self, statements: &[Sql]) -> Result<Batch, DatabaseError> {
        let travel = async || {
            if self.is_slow.get() {
                let_others_run().await
            }
        };
        travel().await;
        let outcome = self.arrive(statements);
        travel().await;
        outcome
    }
}

impl Sqlite {
    fn arrive(&self, statements: &[Sql]) -> Result<Batch, DatabaseError> {
        self.round_trips.update(|trips| trips + 1);
        let run = || self.run(statements).map_err(|error| DatabaseError(error.to_string()));
        if statements.iter().all(|sql| sql.text.starts_with("SELECT")) {
            return run();
        }
        for late in self.delayed.take() {
            self.run(&late).ok();
        }
        match self.faults.borrow_mut().pop_front() {
            None => return run(),
            Some(Fault::Dropped) => {}
            Some(Fault::ReplyLost) => drop(run()),
            Some(Fault::Delayed) => self.delayed.borrow_mut().push(statements.to_vec()),
        }
        Err(DatabaseError("Network connection lost.".into()))
    }
}
