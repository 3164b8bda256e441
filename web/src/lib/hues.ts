/** The golden angle keeps neighbours apart however many there are. */
export function hue(index: number, first: number): { "--hue": number } {
  return { "--hue": Math.round(first + index * 137.5) % 360 };
}
