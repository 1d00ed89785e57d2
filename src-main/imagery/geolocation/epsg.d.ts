declare module 'epsg' {
  /** PROJ definitions by names such as `EPSG:4326`. */
  const definitions: Partial<Record<string, string>>;
  export default definitions;
}
