//! The rule for output files: nothing of the user's is lost.

use std::os::unix::fs::MetadataExt;

use crate::Folder;

const FIRST_STEP: &str = "0:(0,1),(4,1),\n";

#[test]
fn no_output_may_be_an_input_by_any_name() {
    let folder = Folder::new("outputs-inputs");
    let setup = "halfway mapf hall.scen --paths plan.txt --json > record.html && cp plan.txt plan.svg \
        && ln hall.scen hard && ln hall.map hard.svg && ln -s hall.map soft";
    folder.expect(setup, 0, "");
    let contents = || folder.sh("cat ./*").stdout;
    let before = contents();
    for script in [
        "halfway mapf hall.scen --paths hall.scen",
        "halfway mapf hall.scen --paths ./hall.map",
        "halfway mapf hall.scen --paths hard",
        "halfway mapf hall.scen --paths soft",
        "halfway mapf - --paths hall.scen < hall.scen",
        "halfway mapf hall.scen --start-from plan.txt --paths plan.txt",
        "halfway mapf hall.scen >> hall.map",
        "halfway show record.html -o record.html",
        "halfway show -o record.html < record.html",
        "halfway show --scen hall.scen plan.svg -o plan.svg",
        "halfway show --scen hall.scen plan.txt -o hard.svg",
        "halfway solve record.html >> record.html",
        "halfway export csv record.html >> record.html",
        "halfway generate mapf --map hall.map --agents 1 >> hall.map",
    ] {
        folder.expect(script, 2, "is the same file as the input");
        assert_eq!(contents(), before, "{script}");
    }
}

#[test]
fn a_descriptor_is_added_to() {
    let folder = Folder::new("outputs-descriptors");
    for tail in [
        "/dev/stdout >> log",
        "/dev/stderr 2>> log",
        "/dev/fd/7 7>> log",
        "log >> log",
    ] {
        folder.put("log", "earlier\n");
        folder.expect(&format!("halfway mapf hall.scen --paths {tail}"), 0, "");
        let log = folder.text("log");
        assert!(log.starts_with(&format!("earlier\n{FIRST_STEP}")), "{log}");
    }
    folder.expect("halfway mapf hall.scen --paths /dev/stdout > log", 0, "");
    let log = folder.text("log");
    assert!(log.starts_with(FIRST_STEP) && log.contains("\nstatus=optimal"));
}

#[test]
fn a_file_keeps_its_links_and_its_permissions() {
    let folder = Folder::new("outputs-links");
    let write = |name| folder.sh(&format!("halfway mapf hall.scen --paths {name}"));
    let metadata = |name| folder.0.join(name).symlink_metadata().unwrap();
    folder.expect("mkdir far && ln -s far/new dangling", 0, "");
    assert_eq!(write("dangling").code, 0);
    let plan = folder.text("far/new");
    assert!(metadata("dangling").is_symlink() && plan.starts_with(FIRST_STEP));

    for old in ["short".into(), "long".repeat(100)] {
        folder.put("one", old);
        folder.expect("ln -f one other && chmod 640 one", 0, "");
        assert_eq!((write("one").code, folder.text("other")), (0, plan.clone()));
        assert_eq!(metadata("one").mode() & 0o777, 0o640);
    }

    folder.expect("echo kept > locked && chmod 444 locked", 0, "");
    let run = write("locked");
    assert!(run.code == 2 && run.stderr.contains("read-only") && run.stdout.is_empty());
    assert_eq!(folder.text("locked"), "kept\n");
    folder.expect("ln -s round round", 0, "");
    assert_eq!([write("round").code, write("gone/").code], [2, 2]);
}

#[test]
fn a_file_that_wants_a_plan_and_gets_none_is_exit_code_4() {
    let folder = Folder::new("outputs-no-plan");
    folder.put("plan.txt", "stale");
    folder.put("shut.txt", "1 2\n..\n2\n0 0 0 1\n0 1 0 0\n");
    for args in ["shut.txt", "hall.scen --max-moves 5"] {
        let script = format!("halfway mapf {args} --paths plan.txt");
        folder.expect(&script, 4, "there is no plan, so plan.txt is not written");
        folder.expect(&format!("halfway mapf {args} --paths -"), 4, "no plan");
        folder.expect(&format!("halfway mapf {args}"), 0, "status=");
    }
    assert_eq!(folder.text("plan.txt"), "stale");
}

#[test]
fn a_cap_on_the_size_of_files_leaves_the_old_one_and_no_draft() {
    let folder = Folder::new("outputs-cap");
    folder.put("page.html", "old");
    let script = "halfway mapf hall.scen --json | (ulimit -f 1; halfway show -o page.html)";
    folder.expect(script, 2, "cannot write page.html");
    assert_eq!(folder.text("page.html"), "old");
    assert_eq!(
        folder.sh("ls -A").stdout,
        "hall.map\nhall.scen\npage.html\n"
    );
}
