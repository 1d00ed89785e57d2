declare module 'proj4js-definitions' {
  /** PROJ definitions under names such as `EPSG:4326`. */
  const definitions: [name: string, definition: string][];
  export default definitions;
}
