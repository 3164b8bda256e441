/** Takes the file from a file field, so that picking the same one again is a change too. */
export function takeFile(field: HTMLInputElement): File | undefined {
  const file = field.files?.[0];
  field.value = "";
  return file;
}
