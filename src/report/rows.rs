//! The file of a run's trials, as CSV or Parquet.
//!
//! It grows in a file that has no name, so that nothing is left of it however the run ends. Only a whole one is put in place.

use std::fs::File;
use std::io::Seek;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use polars::io::{csv, parquet};
use polars::prelude::{
    Column, CsvWriter, DataFrame, Int64Chunked, IntoColumn, ParquetCompression, ParquetWriter,
    PolarsResult, SerWriter, StatisticsOptions,
};

use super::CsvStyle;
use super::csv::as_text;
use super::replace::{cannot_write, folder_of, refuse_other_than_file, replace_from};
use crate::source::{Diagnostic, Result, locked};
use crate::study::rows::{RowColumn, RowSink};

pub struct RowsFile {
    path: PathBuf,
    format: RowsFormat,
    /// From the first batch on.
    draft: Mutex<Option<RowsDraft>>,
}

#[derive(Clone, Copy)]
enum RowsFormat {
    Csv(CsvStyle),
    Parquet,
}

struct RowsDraft {
    file: File,
    writer: BatchWriter,
}

enum BatchWriter {
    Csv(Box<csv::write::BatchedWriter<File>>),
    Parquet(Box<parquet::write::BatchedWriter<File>>),
}

impl RowsFile {
    /// Its name says which format it has. Nothing is written yet.
    pub fn new(path: &Path, style: CsvStyle) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let format = match extension.to_str() {
            Some("csv") => RowsFormat::Csv(style),
            Some("parquet") => RowsFormat::Parquet,
            _ => {
                let message = format!(
                    "the name `{}` does not say how to save the rows",
                    path.display()
                );
                return Err(Diagnostic::new(message).hint("end it in `.csv` or `.parquet`"));
            }
        };
        refuse_other_than_file(path)?;
        Ok(Self {
            path: path.to_owned(),
            format,
            draft: Mutex::default(),
        })
    }

    /// Puts the file in its place, with all the rows that it was given.
    pub fn finish(&self) -> Result<()> {
        let Some(RowsDraft { mut file, writer }) = self.draft().take() else {
            return Ok(());
        };
        writer.finish().map_err(|error| self.failure(&error))?;
        file.rewind()
            .map_err(|error| cannot_write(&self.path, &error))?;
        replace_from(&self.path, file)
    }

    fn draft(&self) -> MutexGuard<'_, Option<RowsDraft>> {
        locked(&self.draft)
    }

    fn write(&self, batch: &[RowColumn]) -> PolarsResult<()> {
        let columns = batch.iter().map(|column| {
            let name = match self.format {
                RowsFormat::Csv(_) => as_text(&column.name),
                RowsFormat::Parquet => column.name.clone(),
            };
            whole_numbers(&name, &column.values)
        });
        let frame = DataFrame::new_infer_height(columns.collect())?;
        let mut draft = self.draft();
        let draft = match &mut *draft {
            Some(begun) => begun,
            None => draft.insert(self.begin(&frame)?),
        };
        match &mut draft.writer {
            BatchWriter::Csv(writer) => writer.write_batch(&frame),
            BatchWriter::Parquet(writer) => writer.write_batch(&frame),
        }
    }

    fn begin(&self, first: &DataFrame) -> PolarsResult<RowsDraft> {
        let file = tempfile::tempfile_in(folder_of(&self.path))?;
        let writer = match self.format {
            RowsFormat::Csv(style) => {
                let writer =
                    CsvWriter::new(file.try_clone()?).include_bom(style == CsvStyle::Excel);
                BatchWriter::Csv(Box::new(writer.batched(first.schema())?))
            }
            RowsFormat::Parquet => {
                // Statistics help nobody among random rows, and zstd is built unoptimised.
                let writer = ParquetWriter::new(file.try_clone()?)
                    .with_statistics(StatisticsOptions::empty())
                    .with_compression(ParquetCompression::Snappy);
                BatchWriter::Parquet(Box::new(writer.batched(first.schema())?))
            }
        };
        Ok(RowsDraft { file, writer })
    }

    fn failure(&self, error: &dyn std::fmt::Display) -> Diagnostic {
        Diagnostic::new(format!("cannot write `{}`: {error}", self.path.display()))
    }
}

/// Polars takes over a column with no blanks as it is, where it would copy any other value by value.
fn whole_numbers(name: &str, values: &[Option<i64>]) -> Column {
    match values.iter().copied().collect::<Option<Vec<i64>>>() {
        Some(all) => Int64Chunked::from_vec(name.into(), all).into_column(),
        None => Column::new(name.into(), values),
    }
}

impl BatchWriter {
    fn finish(self) -> PolarsResult<()> {
        match self {
            Self::Csv(mut writer) => writer.finish(),
            Self::Parquet(writer) => writer.finish().map(drop),
        }
    }
}

impl RowSink for RowsFile {
    fn add(&self, batch: &[RowColumn]) -> Result<()> {
        self.write(batch).map_err(|error| self.failure(&error))
    }
}
