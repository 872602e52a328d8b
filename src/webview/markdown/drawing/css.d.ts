/** The bundle of what loads on first use takes a style sheet as its text. */
declare module 'temml/dist/*.css' {
  const text: string;
  export default text;
}
