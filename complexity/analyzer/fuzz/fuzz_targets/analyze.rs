//! Any text gets an answer or a message: no panic, no hang, and no formula that a run contradicts.

#![no_main]

use complexity_analyzer::analyze;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(analysis) = analyze(text) {
        let reason = analysis.reason().unwrap_or_default();
        assert!(!reason.contains("disagrees with a run"), "{reason}");
        analysis.write_text(&mut std::io::sink(), &[]).unwrap();
    }
});
