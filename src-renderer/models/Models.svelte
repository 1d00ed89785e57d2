<h2>Models</h2>
