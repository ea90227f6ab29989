// Small things to do with a canvas.

/** @typedef {CanvasRenderingContext2D} Pen */

/** @param {string} name */
export const themed = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);

/**
 * @param {Pen} pen
 * @param {number[][]} points
 */
export function trace(pen, points) {
    pen.beginPath();
    for (const [x, y] of points) pen.lineTo(x, y);
}

/**
 * Andrew's monotone chain.
 * @param {number[][]} points
 */
export function convexHull(points) {
    const sorted = [...points].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
    return [sorted, [...sorted].reverse()].flatMap((order) => {
        /** @type {number[][]} */
        const half = [];
        for (const point of order) {
            while (half.length >= 2) {
                const [a, b] = half.slice(-2);
                if ((b[0] - a[0]) * (point[1] - b[1]) - (b[1] - a[1]) * (point[0] - b[0]) > 0) break;
                half.pop();
            }
            half.push(point);
        }
        return half.slice(0, -1);
    });
}

/**
 * Text that stays legible over whatever is behind it.
 * @param {Pen} pen
 * @param {string} text
 * @param {number[]} place
 * @param {string} color
 */
export function write(pen, text, [x, y], color = "ink") {
    Object.assign(pen, { lineWidth: 4, strokeStyle: themed("panel"), fillStyle: themed(color) });
    pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
    return x + pen.measureText(text).width;
}
