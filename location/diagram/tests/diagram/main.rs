mod grid;
mod labels;
mod list;
mod picture;
