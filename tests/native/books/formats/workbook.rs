//! Writes xlsx files for the tests.

use std::io::Write;

use flate2::Compression;
use flate2::write::DeflateEncoder;
use rawzip::{CompressionMethod, ZipArchiveWriter};

pub fn zip(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = ZipArchiveWriter::new(&mut bytes);
    for (name, text) in parts {
        let (mut entry, config) =
            archive.new_file(*name).compression_method(CompressionMethod::DEFLATE).start().unwrap();
        let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Compression::fast()));
        writer.write_all(text.as_bytes()).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    bytes
}

/// Cells are split by `|`. One is XML if it begins with `<`, a date's serial after `@`, a percentage after `%`,
/// a number if it reads as one, and otherwise text, without any leading `'`.
pub fn rows(lines: &[&str]) -> String {
    let cell = |text: &str| match text.split_at_checked(1) {
        Some(("<", _)) => text.into(),
        Some(("@", serial)) => format!("<c s=\"1\"><v>{serial}</v></c>"),
        Some(("%", share)) => format!("<c s=\"2\"><v>{share}</v></c>"),
        _ if text.parse::<f64>().is_ok() => format!("<c s=\"3\"><v>{text}</v></c>"),
        _ => format!("<c t=\"inlineStr\"><is><t>{}</t></is></c>", text.trim_start_matches('\'')),
    };
    lines.iter().map(|line| format!("<row>{}</row>", line.split('|').map(cell).collect::<String>())).collect()
}

#[derive(Default)]
pub struct Workbook<'a> {
    /// Each one's attributes, and its rows.
    pub sheets: Vec<(&'a str, String)>,
    pub strings: &'a str,
    pub is_1904: bool,
}

impl Workbook<'_> {
    pub fn of(rows: String) -> Self {
        Self { sheets: vec![("name=\"Sheet1\"", rows)], ..Self::default() }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let link = |id: &str, kind| {
            format!("<Relationship Id=\"{id}\" Type=\"http://x/{kind}\" Target=\"{id}.xml\"/>")
        };
        let (mut tabs, mut links) =
            (String::new(), link("styles", "styles") + &link("strings", "sharedStrings"));
        let mut parts = Vec::new();
        for (index, (attributes, rows)) in self.sheets.iter().enumerate() {
            tabs += &format!("<sheet {attributes} r:id=\"s{index}\"/>");
            links += &link(&format!("s{index}"), "worksheet");
            let sheet = format!(
                "<worksheet><dimension ref=\"A1:XFD1048576\"/><sheetData>{rows}</sheetData></worksheet>"
            );
            parts.push((format!("xl/s{index}.xml"), sheet));
        }
        let styles = r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[$-407]dd\.mm\.yyyy"/>
            <numFmt numFmtId="165" formatCode="[Red]0 &quot;USD&quot;"/></numFmts>
            <cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="10"/><xf numFmtId="165"/></cellXfs></styleSheet>"#;
        let book = format!(
            "<workbook><workbookPr date1904=\"{}\"/><sheets>{tabs}</sheets></workbook>",
            self.is_1904
        );
        parts.extend([
            ("xl/workbook.xml".into(), book),
            ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{links}</Relationships>")),
            ("xl/styles.xml".into(), styles.into()),
            ("xl/strings.xml".into(), format!("<sst>{}</sst>", self.strings)),
        ]);
        zip(&parts.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect::<Vec<_>>())
    }
}
