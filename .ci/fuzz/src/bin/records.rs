//! Records, as `verify`, `show`, `export` and `solve` take them.

#![no_main]

use halfway::format::record::{PuzzleReader, Reader, RequestReader, Writer};
use halfway_fuzz::{accept, check_proof, draw, exercise};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    Reader::new(bytes).filter_map(accept).for_each(|record| {
        _ = check_proof(&record);
        draw(record);
    });
    PuzzleReader::new(bytes).take(2).for_each(exercise);
    for request in RequestReader::new(bytes, true) {
        let (mut writer, mut line) = (Writer::new(1), Vec::new());
        writer.id = request.id.as_deref();
        writer
            .write_error(&mut line, "")
            .expect("any id can be written");
        assert_eq!(line.iter().filter(|&&byte| byte == b'\n').count(), 1);
        accept(request.task);
    }
});
