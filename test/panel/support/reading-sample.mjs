// A pasted log, and a reply with one of everything that is drawn.

export const SAMPLE_LOG = Array.from(
  { length: 50 },
  (_, index) => `2026-01-05 10:00:${10 + index} INFO  worker[${index}] took a job from the queue`,
).join('\n');

export const SAMPLE_REPLY = String.raw`Edit pkg/__init__.py first. It costs $5 to $10, and takes $O(n \log n)$ with $f'(x_i) = \frac{a}{b}$.

~~~mermaid
graph TD
A[Request]-->B{Cached?}
B -->|yes| C[Reply]
B -->|no| D[(Database)] --> C
~~~

$$
\sum_{i=1}^{n} \overline{x}_i = \sqrt{\frac{n(n+1)}{2}} \begin{pmatrix} 1 & 0 \\ 0 & 1 \end{pmatrix}
$$

~~~mermaid
sequenceDiagram
Panel->>Host: send
Host-->>Panel: delta
~~~

~~~mermaid
pie
"a": 1
~~~

- [x] Parse the file
- [ ] Write the tests, which takes more than one line at this width
- הקובץ config נמצא בתיקייה.

> [!NOTE]
> Back up first.

> [!WARNING]
> This erases the cache.

~~~diff
@@ -1,2 +1,2 @@
 const a = 1;
-const b = 2;
+const b = 3;
~~~

הקובץ config נמצא בתיקייה.

| Name | Purpose | Size | Note |
|---|---|--:|---|
| preact | Draws the panel and keeps it up to date as text arrives | 21 | No policy violations |
| temml | Turns TeX into MathML on first use | 212 | Needs no fonts |
`;
