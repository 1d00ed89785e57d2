<h2>Start</h2>
