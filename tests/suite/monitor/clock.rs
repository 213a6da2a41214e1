//! Clauses that ask when the job runs: `--now`, what they come to, and the passing of midnight.

use jiff::civil::{Date, Time};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};

use crate::churn::watchers::Watch;
use crate::support::Scratch;
use crate::support::terminal::Terminal;

const LAST_WEEK: &str = "--api read.csv --where 'day >= date_sub(current_date(), 7)'";

/// From 2026-12-20 to 2026-12-31.
fn december() -> Scratch {
    let scratch = Scratch::new();
    for day in 20..=31 {
        scratch.file(&format!("data/day=2026-12-{day}/part.csv"), 100);
    }
    scratch
}

#[test]
fn now_is_read_in_the_zone_of_the_session_unless_it_has_its_own() {
    let scratch = december();
    for (now, shown, first_day, folders) in [
        ("2027-01-02", "2027-01-02 00:00:00", "2026-12-26", 6),
        ("2027-01-02T23:59", "2027-01-02 23:59:00", "2026-12-26", 6),
        (
            "2027-01-02T07:00:00Z",
            "2027-01-01 23:00:00",
            "2026-12-25",
            7,
        ),
    ] {
        let zone = "--conf spark.sql.session.timeZone=PST";
        let report = scratch.plan(&format!("data {LAST_WEEK} {zone} --now {now}"));
        assert_eq!(report["where"], "day >= date_sub(current_date(), 7)");
        assert_eq!(report["where_comes_to"], format!("day >= {first_day}"));
        assert_eq!(report["now"], shown);
        assert_eq!(report["plans"][0]["filter"]["folders_read"], folders);
    }
    for now in ["soon", "2027-02-30", "20270102", "10:00"] {
        let run = scratch.run(&format!("plan data {LAST_WEEK} --now {now}"));
        run.fails(2, "expected a date or a time");
    }
}

#[test]
fn a_snippet_keeps_the_clause_as_it_was_typed() {
    december()
        .run(&format!(
            "tune data {LAST_WEEK} --now 2027-01-02 --partitions 2"
        ))
        .prints("At 2027-01-02 00:00:00 the filter comes to: day >= 2026-12-26")
        .prints(r#".where("day >= date_sub(current_date(), 7)")"#);
}

#[test]
fn only_what_is_computed_is_shown_as_worked_out() {
    let scratch = december();
    for (clause, comes_to) in [
        ("day = '2026-12-20' AND value > 1", None),
        (
            "day < now() - INTERVAL 36 HOURS",
            Some("day < 2026-12-31 12:00:00"),
        ),
        (
            "datediff(current_date, day) < 2 * 7 OR day = DATE 'yesterday'",
            Some("datediff(2027-01-02, day) < 14 OR day = 2027-01-01"),
        ),
    ] {
        let report = scratch.plan(&format!("data --now 2027-01-02 --where \"{clause}\""));
        assert_eq!(report["where_comes_to"].as_str(), comes_to, "{clause}");
    }
}

/// A zone in which it is midnight in a few seconds, and the day that starts then.
fn zone_before_midnight() -> (String, Date) {
    let midnight = Timestamp::now() + SignedDuration::from_secs(5);
    let time_in_utc = TimeZone::UTC.to_datetime(midnight).time();
    let seconds = time_in_utc.duration_since(Time::midnight()).as_secs() as i32;
    let ahead = (43_200 - seconds).rem_euclid(86_400) - 43_200;
    let day = Offset::from_seconds(ahead)
        .unwrap()
        .to_datetime(midnight)
        .date();
    let length = Time::midnight() + SignedDuration::from_secs(ahead.abs().into());
    (
        format!("{}{length}", if ahead < 0 { '-' } else { '+' }),
        day,
    )
}

#[test]
fn watch_and_the_explorer_go_past_midnight_with_no_file_changing() {
    let (zone, new_day) = zone_before_midnight();
    let scratch = Scratch::new();
    for day in [new_day.yesterday().unwrap(), new_day] {
        scratch.file(&format!("data/day={day}/part.csv"), 100);
    }
    let arguments = format!(
        "data --api read.csv --where day=current_date --conf spark.sql.session.timeZone={zone}"
    );
    let mut explorer = Terminal::explore(&scratch.path(""), &arguments, 132, 34);
    let mut watch = Watch::start(&scratch, &arguments, "");
    let of_new_day = format!("day = {new_day}");
    watch.until(|line| line["where_comes_to"] == *of_new_day);
    assert_eq!(watch.latest["heartbeat"], false);
    explorer.sees_line(&[&of_new_day, "reads 1 of 2 folders"]);
}
