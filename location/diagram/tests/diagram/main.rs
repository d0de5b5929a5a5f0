mod grid;
mod list;
mod picture;
